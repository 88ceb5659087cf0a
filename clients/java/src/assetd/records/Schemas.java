package assetd.records;

import assetd.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads schemas and follows their references, as the daemon does. Nothing is fetched from a network. */
final class Schemas {
    private static final int MAX_FILE_BYTES = 64 << 20;
    private static final List<String> WITH_SCHEMAS = List.of("allOf", "anyOf", "oneOf", "not", "if", "then", "else",
            "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
            "unevaluatedProperties", "propertyNames");
    private static final List<String> WITH_NAMED_SCHEMAS = List.of("$defs", "definitions", "properties",
            "patternProperties", "dependentSchemas", "dependencies");

    /** By URI, with "#name" for an anchor. */
    private final Map<URI, Node> known = new HashMap<>();

    Node read(Path file) {
        URI uri = file.toAbsolutePath().normalize().toUri();
        if (known.containsKey(uri)) {
            return known.get(uri);
        }
        Json body;
        try {
            if (!Files.isRegularFile(file) || Files.size(file) > MAX_FILE_BYTES) {
                throw new IllegalArgumentException(Files.exists(file) ? "it is not a file of at most 64 MiB"
                        : "there is no such file");
            }
            body = LooseJson.parse(Files.readAllBytes(file));
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException("cannot read " + file + ": "
                    + (e instanceof IOException ? e : e.getMessage()), e);
        }
        return add(uri, file.getFileName().toString(), body);
    }

    /** Takes the answer of STORE.SCHEMA, which has the store's own file first. */
    Node add(Json files) {
        return files.members().entrySet().stream().map(file -> {
            String uri = file.getKey();
            Node same = known.get(URI.create(uri));
            // The schemas that are written in assetd.yaml all have its URI.
            return same != null && same.body().equals(file.getValue()) ? same
                    : add(URI.create(same == null ? uri : uri + "?" + known.size()),
                            uri.substring(uri.lastIndexOf('/') + 1), file.getValue());
        }).toList().get(0);
    }

    /** What the node's $ref names. */
    Node target(Node from) {
        String reference = from.get("$ref").asString("");
        try {
            String[] parts = (reference + "#").split("#", -1);
            Node found = resource(from, parts[0]);
            String fragment = URLDecoder.decode(parts[1].replace("+", "%2B"), StandardCharsets.UTF_8);
            if (fragment.startsWith("/")) {
                for (String step : fragment.substring(1).split("/", -1)) {
                    found = found == null ? null : found.child(step.replace("~1", "/").replace("~0", "~"));
                }
            } else if (!fragment.isEmpty()) {
                found = known.get(anchor(found, fragment));
            }
            if (found == null) {
                throw new IllegalArgumentException("there is no such place");
            }
            return found;
        } catch (IllegalArgumentException e) {
            throw from.fault("$ref " + Json.of(reference) + ": " + e.getMessage());
        }
    }

    private Node resource(Node from, String address) {
        Node found = known.get(resolve(from.base(), address));
        if (found != null) {
            return found;
        }
        // Whatever the $id says, a file's neighbours are found by their names.
        URI beside = resolve(from.file(), address);
        if (!"file".equals(beside.getScheme())) {
            throw new IllegalArgumentException("it is not a file, and nothing is fetched from a network");
        }
        return known.containsKey(beside) ? known.get(beside) : read(Path.of(beside));
    }

    private Node add(URI uri, String name, Json body) {
        Node top = new Node(uri, name, body);
        if (!body.isObject() && !body.isBoolean()) {
            throw top.fault("a schema must be an object or a boolean");
        }
        known.put(uri, top);
        index(top);
        return top;
    }

    private void index(Node node) {
        boolean isDraft4 = node.top().get("$schema").asString("").contains("/draft-04");
        String[] id = (node.isOnlyReference() ? "#" : node.get(isDraft4 ? "id" : "$id").asString("") + "#")
                .split("#", -1);
        if (!id[0].isEmpty()) {
            node.setBase(resolve(node.base(), id[0]));
            known.putIfAbsent(node.base(), node);
        }
        for (String name : List.of(id[1], node.get("$anchor").asString(""), node.get("$dynamicAnchor").asString(""))) {
            if (!name.isEmpty()) {
                known.putIfAbsent(anchor(node, name), node);
            }
        }
        WITH_SCHEMAS.forEach(keyword -> node.listed(keyword).forEach(this::index));
        WITH_NAMED_SCHEMAS.forEach(keyword -> node.named(keyword).values().forEach(this::index));
    }

    private static URI anchor(Node node, String name) {
        return URI.create(node.base() + "#" + parse(name).toASCIIString());
    }

    private static URI resolve(URI base, String address) {
        return address.isEmpty() ? base : base.resolve(parse(address)).normalize();
    }

    /** People write a file's name as it is, with spaces and all. */
    private static URI parse(String address) {
        try {
            return URI.create(new URI(address.replace(" ", "%20")).toASCIIString());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(Json.of(address) + " is not a URI", e);
        }
    }
}

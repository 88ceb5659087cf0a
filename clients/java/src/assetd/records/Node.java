package assetd.records;

import assetd.Json;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A place in a schema's file. There is one object for each place, so nodes compare by identity. */
final class Node {
    private final Node parent;
    private final URI file;
    private final String name;
    private final Json body;
    private final Map<String, Node> children = new HashMap<>();
    private URI ownUri;

    /** The top of a file. */
    Node(URI file, String name, Json body) {
        this(null, file, name, body);
        ownUri = file;
    }

    private Node(Node parent, URI file, String name, Json body) {
        this.parent = parent;
        this.file = file;
        this.name = name;
        this.body = body;
    }

    Node parent() {
        return parent;
    }

    URI file() {
        return file;
    }

    String name() {
        return name;
    }

    Json body() {
        return body;
    }

    boolean has(String keyword) {
        return body.has(keyword);
    }

    Json get(String keyword) {
        return body.get(keyword);
    }

    /** A member, or an element by its position. Null if there is none. */
    Node child(String step) {
        boolean isElement = body.isArray() && step.matches("0|[1-9]\\d{0,8}")
                && Integer.parseInt(step) < body.elements().size();
        Json inner = isElement ? body.get(Integer.parseInt(step)) : body.members().get(step);
        return inner == null ? null : children.computeIfAbsent(step, ignored -> new Node(this, file, step, inner));
    }

    /** Of a keyword that has one schema or a list of them. */
    List<Node> listed(String keyword) {
        if (!get(keyword).isArray()) {
            return has(keyword) ? List.of(child(keyword)) : List.of();
        }
        List<Node> nodes = new ArrayList<>();
        get(keyword).elements().forEach(element -> nodes.add(child(keyword).child(String.valueOf(nodes.size()))));
        return nodes;
    }

    /** Of a keyword that has a schema for each name. */
    Map<String, Node> named(String keyword) {
        Map<String, Node> nodes = new LinkedHashMap<>();
        get(keyword).members().keySet().forEach(member -> nodes.put(member, child(keyword).child(member)));
        return nodes;
    }

    /** What the references here are relative to. */
    URI base() {
        return ownUri == null ? parent.base() : ownUri;
    }

    void setBase(URI uri) {
        ownUri = uri;
    }

    Node top() {
        return parent == null ? this : parent.top();
    }

    /** Before draft 2019-09, all that stands beside a $ref is ignored. */
    boolean isOnlyReference() {
        return has("$ref") && top().get("$schema").asString("").contains("/draft-0");
    }

    IllegalArgumentException fault(String message) {
        return new IllegalArgumentException(this + ": " + message);
    }

    @Override
    public String toString() {
        return parent == null ? name + "#" : parent + "/" + name.replace("~", "~0").replace("/", "~1");
    }
}

package assetd.records;

import assetd.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Works out the shape of a node, and the shapes inside it. Bounds, patterns and `not` make no type, and are left. */
final class Shapes {
    private static final int MAX_DEPTH = 100;
    private static final List<String> COMBINATIONS = List.of("anyOf", "oneOf");
    private static final List<String> TELLING = Stream.of(Variant.OF_OBJECTS, Variant.OF_ARRAYS,
            List.of("type", "enum", "const", "then", "else", "dependentSchemas", "dependencies"))
            .flatMap(List::stream).toList();

    /** Objects that one member tells apart. The fallback is the tag that stands in for a missing one. */
    record Tagging(String member, Map<String, Shape> branches, String fallback) {
    }

    private final Schemas schemas;
    private final Map<Node, Shape> shapes = new HashMap<>();
    private final Map<List<Object>, Node> titled = new HashMap<>();
    private final Set<Node> unfinished = new HashSet<>();
    /** The node that first combined these objects. */
    private final Map<Shape, Node> combiners = new HashMap<>();

    Shapes(Schemas schemas) {
        this.schemas = schemas;
    }

    Shape of(Node node) {
        if (!shapes.containsKey(node)) {
            if (!unfinished.add(node) || unfinished.size() > MAX_DEPTH) {
                throw node.fault(unfinished.size() > MAX_DEPTH
                        ? "limit: references and combinations are more than " + MAX_DEPTH + " deep"
                        : "the schema loops without going into a member or an item");
            }
            // Generated schemas spell one titled type out at each of its uses.
            Node first = node.has("title") ? titled.computeIfAbsent(List.of(node.base(), node.body()), same -> node)
                    : node;
            shapes.put(node, first == node ? expand(node) : of(first));
            unfinished.remove(node);
        }
        return shapes.get(node);
    }

    /** In the order in which they are written. */
    Set<String> memberNames(Variant variant) {
        Set<String> names = new LinkedHashSet<>();
        Stream.concat(variant.nodes().stream(), conditional(variant)).forEach(node -> {
            names.addAll(node.get("properties").members().keySet());
            names.addAll(node.get("required").strings());
        });
        variant.having("propertyNames").map(node -> texts(of(node.child("propertyNames")))).filter(Objects::nonNull)
                .forEach(names::addAll);
        return names;
    }

    /** The nodes that always say what the member is, or else the ones that do under some condition. */
    List<Node> declarations(Variant variant, String member) {
        List<Node> certain = certain(variant, member);
        return certain.isEmpty() ? declared(conditional(variant), member) : certain;
    }

    Shape member(Variant variant, String name) {
        Stream<Shape> declared = declarations(variant, name).stream().map(this::of);
        if (!certain(variant, name).isEmpty()) {
            return Shape.ranked(declared);
        }
        return declarations(variant, name).isEmpty() ? others(variant) : Shape.anyOf(declared);
    }

    /** The default that a typed store would fill in. Null if there is none, or if it hangs on a condition. */
    Json defaultOf(Variant variant, String member) {
        Json usual = annotation(certain(variant, member), "default");
        return declared(conditional(variant), member).stream().map(node -> annotation(List.of(node), "default"))
                .allMatch(other -> other == null || other.equals(usual)) ? usual : null;
    }

    /** Of the members that `properties` does not name. */
    Shape others(Variant variant) {
        return Shape.ranked(variant.ranked().stream().map(node -> {
            List<Node> given = new ArrayList<>(node.named("patternProperties").values());
            given.addAll(node.listed("additionalProperties"));
            return node.has("additionalProperties") ? Shape.anyOf(given.stream().map(this::of)) : Shape.ANY;
        }));
    }

    /** A tuple is a list of whatever any of its places holds, or of anything if more items may follow. */
    Shape items(Variant variant) {
        return Shape.ranked(variant.ranked().stream().map(node -> {
            boolean isOld = node.get("items").isArray();
            List<Node> given = new ArrayList<>(node.listed(isOld ? "items" : "prefixItems"));
            boolean isClosed = given.size() >= Math.max(1, node.get("maxItems").asDouble(Double.MAX_VALUE));
            isClosed |= given.addAll(node.listed(isOld ? "additionalItems" : "items"));
            return isClosed ? Shape.anyOf(given.stream().map(this::of)) : Shape.ANY;
        }));
    }

    /** The first such keyword of the nodes or of what they stand for, or null. */
    Json annotation(List<Node> nodes, String keyword) {
        return annotation(nodes, keyword, new HashSet<>());
    }

    /** Null unless each variant of the objects has a tag of its own. */
    Tagging tagging(Shape objects) {
        Node combiner = combiners.get(objects);
        if (objects.variants().size() < 2) {
            return null;
        }
        if (combiner != null && combiner.get("hytaleSchemaTypeField").has("values")) {
            return hytaleTagging(combiner);
        }
        return memberNames(objects.variants().iterator().next()).stream()
                .map(member -> taggingBy(member, objects)).filter(Objects::nonNull).findFirst().orElse(null);
    }

    Node combiner(Shape objects) {
        return combiners.get(objects);
    }

    /** All the strings that the shape allows, or null if it allows any. */
    static Set<String> texts(Shape shape) {
        Set<String> texts = new LinkedHashSet<>();
        for (Variant variant : shape.only(Kind.STRING).variants()) {
            if (variant.choices() == null) {
                return null;
            }
            texts.addAll(Json.of(variant.choices()).strings());
        }
        return texts;
    }

    private Shape expand(Node node) {
        if (!node.body().isObject()) {
            if (!node.body().isBoolean()) {
                throw node.fault("a schema must be an object or a boolean");
            }
            return node.body().asBoolean(true) ? Shape.ANY : Shape.NONE;
        }
        if (node.isOnlyReference()) {
            return of(schemas.target(node));
        }
        Shape own = TELLING.stream().anyMatch(node::has) ? new Shape(Set.of(new Variant(Set.of(node), List.of(node))))
                : Shape.ANY;
        List<Shape> parts = new ArrayList<>();
        parts.add(Shape.ranked(Stream.of(own, Shape.allOf(bases(node).stream().map(this::of)))));
        COMBINATIONS.stream().map(keyword -> Shape.anyOf(node.listed(keyword).stream().map(this::of)))
                .filter(Shapes::tellsTypes).forEach(parts::add);
        Shape shape = Shape.allOf(parts.stream());
        if (COMBINATIONS.stream().anyMatch(node::has)) {
            combiners.putIfAbsent(shape.only(Kind.OBJECT), node);
        }
        return shape;
    }

    /** What its $ref and its allOf name. */
    private List<Node> bases(Node node) {
        List<Node> bases = new ArrayList<>(node.has("$ref") ? List.of(schemas.target(node)) : List.of());
        bases.addAll(node.isOnlyReference() ? List.of() : node.listed("allOf"));
        return bases;
    }

    /** "Either A or B is required" is a check, and makes no second type. */
    private static boolean tellsTypes(Shape branches) {
        return branches.nodes().anyMatch(node -> TELLING.stream()
                .anyMatch(keyword -> node.has(keyword) && !keyword.equals("required")));
    }

    /** The nodes that apply only if an `if` or another member says so. */
    private Stream<Node> conditional(Variant variant) {
        Set<Node> seen = new HashSet<>(variant.nodes());
        List<Node> found = new ArrayList<>(variant.nodes());
        for (int at = 0; at < found.size(); at++) {
            Node node = found.get(at);
            Stream.of(node.listed("then"), node.listed("else"), node.named("dependentSchemas").values(),
                            node.named("dependencies").values())
                    .flatMap(nodes -> nodes.stream()).filter(branch -> branch.body().isObject())
                    .flatMap(branch -> of(branch).nodes()).filter(seen::add).forEach(found::add);
        }
        return found.stream().skip(variant.nodes().size());
    }

    private static List<Node> certain(Variant variant, String member) {
        return declared(variant.ranked().stream(), member);
    }

    private static List<Node> declared(Stream<Node> nodes, String member) {
        return nodes.filter(node -> node.get("properties").has(member))
                .map(node -> node.child("properties").child(member)).toList();
    }

    private Json annotation(List<Node> nodes, String keyword, Set<Node> seen) {
        for (Node node : nodes) {
            Json found = node.has(keyword) ? node.get(keyword)
                    : seen.add(node) ? annotation(standsFor(node), keyword, seen) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** With the one whose annotations win first. */
    private List<Node> standsFor(Node node) {
        List<Node> next = bases(node);
        Collections.reverse(next);
        for (String combination : COMBINATIONS) {
            List<Node> notNull = node.listed(combination).stream()
                    .filter(branch -> !branch.get("type").asString("").equals("null")).toList();
            next.addAll(notNull.size() == 1 ? notNull : List.of());
        }
        return next;
    }

    /** Its tags run parallel to the branches, whose own `const` may be another tag of the same class. */
    private Tagging hytaleTagging(Node node) {
        Json field = node.get("hytaleSchemaTypeField");
        List<String> tags = field.get("values").strings();
        List<Node> listed = node.listed("anyOf");
        Map<String, Shape> branches = new LinkedHashMap<>();
        for (int at = 0; at < Math.min(tags.size(), listed.size()); at++) {
            branches.putIfAbsent(tags.get(at), of(listed.get(at)).only(Kind.OBJECT));
        }
        return new Tagging(field.get("property").asString("Type"), branches,
                field.get("defaultValue").asString(""));
    }

    private Tagging taggingBy(String member, Shape objects) {
        Map<String, Shape> branches = new LinkedHashMap<>();
        for (Variant variant : objects.variants()) {
            Set<String> tags = texts(member(variant, member));
            if (tags == null || tags.isEmpty() || tags.stream().anyMatch(branches::containsKey)) {
                return null;
            }
            tags.forEach(tag -> branches.put(tag, new Shape(Set.of(variant))));
        }
        // A missing tag means the default only if no other branch may go without one.
        List<String> defaults = objects.variants().stream()
                .filter(variant -> !variant.requires(member) || defaultOf(variant, member) != null)
                .map(variant -> Json.of(defaultOf(variant, member)).asString("")).distinct().toList();
        return new Tagging(member, branches, defaults.size() == 1 ? defaults.get(0) : "");
    }
}

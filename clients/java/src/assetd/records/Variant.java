package assetd.records;

import assetd.Json;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Nodes that all apply to one value, with their references and combinations already followed.
 *
 * @param nodes with the outermost first
 * @param ranked the same, with the one whose defaults win first
 */
record Variant(Set<Node> nodes, List<Node> ranked) {
    static final Variant ANY = new Variant(Set.of(), List.of());
    static final List<String> OF_OBJECTS = List.of("properties", "required", "additionalProperties",
            "patternProperties", "propertyNames");
    static final List<String> OF_ARRAYS = List.of("items", "prefixItems");

    /** Both, where the other's defaults win. */
    Variant under(Variant other) {
        return new Variant(over(other).nodes, other.over(this).ranked);
    }

    /** Both, where this one's defaults win. */
    Variant over(Variant other) {
        Set<Node> both = new LinkedHashSet<>(nodes);
        both.addAll(other.nodes);
        return new Variant(both, Stream.concat(ranked.stream(), other.ranked.stream()).distinct().toList());
    }

    /** Where no node names a type, one with members or items is taken to mean an object or an array. */
    Set<Kind> kinds() {
        Set<Kind> kinds = EnumSet.allOf(Kind.class);
        having("type").forEach(node -> kinds.retainAll(Kind.typesOf(node)));
        List<Json> choices = choices();
        if (choices != null) {
            kinds.retainAll(choices.stream().map(Kind::of).toList());
        } else if (!has("type") && Stream.concat(OF_OBJECTS.stream(), OF_ARRAYS.stream()).anyMatch(this::has)) {
            kinds.removeIf(kind -> (kind == Kind.OBJECT ? OF_OBJECTS : kind == Kind.ARRAY ? OF_ARRAYS
                    : List.<String>of()).stream().noneMatch(this::has));
        }
        return kinds;
    }

    /** What `enum` and `const` leave, or null if there is neither. */
    List<Json> choices() {
        List<List<Json>> lists = Stream.concat(having("enum").map(node -> node.get("enum").elements()),
                having("const").map(node -> List.of(node.get("const")))).toList();
        if (lists.isEmpty()) {
            return null;
        }
        List<Json> choices = new ArrayList<>(lists.get(0));
        // Numbers stay, since 1 and 1.0 are equal only to the schema.
        lists.stream().map(LinkedHashSet::new)
                .forEach(list -> choices.removeIf(choice -> choice.isString() && !list.contains(choice)));
        return choices;
    }

    boolean requires(String member) {
        return having("required").anyMatch(node -> node.get("required").strings().contains(member));
    }

    boolean has(String keyword) {
        return having(keyword).findAny().isPresent();
    }

    Stream<Node> having(String keyword) {
        return nodes.stream().filter(node -> node.has(keyword));
    }
}

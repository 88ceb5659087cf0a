package assetd.records;

import assetd.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Picks a Java type for each shape, and a name for each type that has to be declared. */
final class Types {
    /** A class file has no room for many more nested classes. */
    private static final int MAX_TYPES = 10_000;
    /** A method has no room for many more, so a longer enum is a String, and a union with more tags an error. */
    private static final int MAX_CONSTANTS = 1000;
    /** Of lists and maps with no record between them. Deeper ones, and those that hold themselves, are Json. */
    private static final int MAX_NESTING = 16;
    private static final String HYTALE_FLOAT = "^(-?Infinity|NaN)$";

    private final Shapes shapes;
    private final Namer namer;
    private final Map<String, Type> declared = new LinkedHashMap<>();
    /** By what makes two types the same. */
    private final Map<Object, Type> made = new HashMap<>();
    private final Map<Shape, String> storeNames = new HashMap<>();
    private final Set<Shape> unfinished = new HashSet<>();
    private final Deque<Runnable> fillings = new ArrayDeque<>();

    Types(Shapes shapes, Namer namer) {
        this.shapes = shapes;
        this.namer = namer;
    }

    /** Takes the schema of each store by its name, and gives all that must be declared. */
    List<Type> declare(Map<String, Node> stores) {
        Map<String, Shape> named = new LinkedHashMap<>();
        stores.forEach((store, node) -> named.put(namer.claim(store), shapes.of(node)));
        named.forEach((name, shape) -> storeNames.putIfAbsent(shape.only(Kind.OBJECT), name));
        // A store's name goes to the type of its objects only if it has nothing else.
        storeNames.values().removeIf(name -> !isObject(named.get(name)));
        named.forEach((name, shape) -> {
            Type type = isObject(shape) ? object(shape.only(Kind.OBJECT), name) : of(shape, name + "Value");
            if (!type.spelling().equals(name)) {
                declared.put(name, new Type.Wrapper(name, type));
            }
        });
        while (!fillings.isEmpty()) {
            fillings.remove().run();
        }
        return List.copyOf(declared.values());
    }

    static Type nullable(Type type) {
        return type == Type.Plain.ANY || type instanceof Type.Nullable ? type : new Type.Nullable(type);
    }

    private static boolean isObject(Shape shape) {
        Set<Kind> kinds = kindsOf(shape);
        kinds.remove(Kind.NULL);
        return kinds.equals(Set.of(Kind.OBJECT));
    }

    private static Set<Kind> kindsOf(Shape shape) {
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        shape.variants().forEach(variant -> kinds.addAll(variant.kinds()));
        return kinds;
    }

    /** The hint names a type that the schema does not. */
    private Type of(Shape shape, String hint) {
        Set<Kind> kinds = kindsOf(shape);
        if (kinds.size() == Kind.values().length || unfinished.size() > MAX_NESTING || !unfinished.add(shape)) {
            return Type.Plain.ANY;
        }
        Map<Kind, Type> options = new EnumMap<>(Kind.class);
        for (Kind kind : kinds) {
            // FRACTION comes later, and so replaces INTEGER.
            options.put(kind == Kind.INTEGER ? Kind.FRACTION : kind, ofKind(shape.only(kind), kind, hint));
        }
        unfinished.remove(shape);
        options.remove(Kind.NULL);
        if (kinds.contains(Kind.FRACTION) && options.size() == 2 && isHytaleFloat(shape.only(Kind.STRING))) {
            options.remove(Kind.STRING);
        }
        Type type = options.size() > 1 ? choice(options) : options.values().stream().findAny().orElse(Type.Plain.ANY);
        return kinds.contains(Kind.NULL) ? nullable(type) : type;
    }

    private Type ofKind(Shape shape, Kind kind, String hint) {
        return switch (kind) {
            case NULL -> Type.Plain.ANY;
            case BOOLEAN -> Type.Plain.BOOLEAN;
            case INTEGER -> Type.Plain.INTEGER;
            case FRACTION -> Type.Plain.NUMBER;
            case STRING -> string(shape, hint);
            case ARRAY -> once(List.of(Kind.ARRAY, shape),
                    () -> new Type.Many(false, of(shape.map(shapes::items), hint + "Item")));
            case OBJECT -> object(shape, hint);
        };
    }

    private static boolean isHytaleFloat(Shape strings) {
        return strings.variants().stream().allMatch(variant -> variant.having("pattern")
                .anyMatch(node -> node.get("pattern").asString("").equals(HYTALE_FLOAT)));
    }

    private Type string(Shape shape, String hint) {
        Set<String> texts = Shapes.texts(shape);
        if (texts == null || texts.size() < 2 || texts.size() > MAX_CONSTANTS) {
            return Type.Plain.STRING;
        }
        // One enum may be spelled out in many places, each with a description of its own.
        String name = nameOf(shape.variants().size() == 1 ? shape.nodes().toList() : List.of(), hint);
        boolean isLoose = shape.nodes().anyMatch(node -> node.has("hytale"));
        return once(List.of(name, texts, isLoose),
                () -> add(name, claimed -> new Type.Enumeration(claimed, texts, isLoose)));
    }

    private Type choice(Map<Kind, Type> options) {
        List<String> spellings = options.values().stream().map(Type::spelling).toList();
        return once(spellings, () -> add(String.join(" or ", spellings).replace("Map<String, ", "Map "),
                name -> new Type.Choice(name, options)));
    }

    private Type object(Shape shape, String hint) {
        return once(List.of(Kind.OBJECT, shape), () -> {
            Shapes.Tagging tagging = shapes.tagging(shape);
            if (tagging != null) {
                return union(shape, tagging, hint);
            }
            boolean isMap = shape.variants().stream().allMatch(variant -> shapes.memberNames(variant).isEmpty());
            return isMap ? new Type.Many(true, of(shape.map(shapes::others), hint + "Value")) : structure(shape, hint);
        });
    }

    private Type union(Shape shape, Shapes.Tagging tagging, String hint) {
        if (tagging.branches().size() > MAX_CONSTANTS) {
            throw shape.nodes().findFirst().orElseThrow()
                    .fault("limit: its union has more than " + MAX_CONSTANTS + " tags");
        }
        Map<String, Type.Structure> branches = new LinkedHashMap<>();
        Type union = add(shape, hint, name ->
                new Type.Union(name, describe(sources(shape)), tagging.member(), branches, tagging.fallback()));
        tagging.branches().forEach((tag, branch) -> branches.put(tag, structure(branch, union.spelling() + " " + tag)));
        branches.values().stream().distinct().forEach(branch -> branch.unions().add(union.spelling()));
        return union;
    }

    /** Variants that no tag tells apart make one record, with the members of all. */
    private Type.Structure structure(Shape shape, String hint) {
        return (Type.Structure) once(shape, () -> add(shape, hint, name -> {
            Type.Structure structure = new Type.Structure(name, describe(sources(shape)));
            fillings.add(() -> fill(structure, shape));
            return structure;
        }));
    }

    private void fill(Type.Structure structure, Shape shape) {
        Map<String, List<Variant>> owners = new LinkedHashMap<>();
        shape.variants().forEach(variant -> shapes.memberNames(variant)
                .forEach(name -> owners.computeIfAbsent(name, ignored -> new ArrayList<>()).add(variant)));
        owners.forEach((name, variants) -> {
            Shape inner = Shape.anyOf(variants.stream().map(variant -> shapes.member(variant, name)));
            // An editor's notes, such as $Comment, would only be in the way.
            if (!inner.equals(Shape.NONE) && !(name.startsWith("$") && inner.equals(Shape.ANY))) {
                structure.members().put(name, member(shape, name, of(inner, structure.spelling() + " " + name)));
            }
        });
        Shape others = shape.map(shapes::others);
        boolean namesAll = shape.variants().stream().allMatch(variant -> variant.having("propertyNames")
                .anyMatch(node -> Shapes.texts(shapes.of(node.child("propertyNames"))) != null));
        if (!namesAll && !others.equals(Shape.NONE) && !others.variants().contains(Variant.ANY)) {
            structure.setOthers(of(others, structure.spelling() + "Other"));
        }
    }

    private Member member(Shape shape, String name, Type type) {
        Set<Json> defaults = new HashSet<>();
        shape.variants().forEach(variant -> defaults.add(shapes.defaultOf(variant, name)));
        Json description = shapes.annotation(shape.variants().stream()
                .flatMap(variant -> shapes.declarations(variant, name).stream()).toList(), "description");
        return new Member(name, description == null ? "" : description.asString(""), type,
                shape.variants().stream().allMatch(variant -> variant.requires(name)),
                defaults.size() == 1 ? defaults.iterator().next() : null);
    }

    /** The nodes that speak for all of the objects, with the outermost first. */
    private List<Node> sources(Shape shape) {
        Node combiner = shapes.combiner(shape);
        return shape.variants().size() == 1 ? shape.nodes().toList() : combiner == null ? List.of() : List.of(combiner);
    }

    private static String describe(List<Node> nodes) {
        return nodes.isEmpty() ? "" : nodes.get(0).get("description").asString("");
    }

    private static String nameOf(List<Node> nodes, String hint) {
        if (nodes.isEmpty()) {
            return hint;
        }
        Node node = nodes.get(0);
        if (node.parent() == null) {
            return node.get("title").asString(node.name().replaceFirst("\\..*", ""));
        }
        boolean isDefinition = List.of("$defs", "definitions").contains(node.parent().name());
        // Hytale numbers namesakes anew in each export, as in Vector3f@1.
        return isDefinition ? node.name().replaceFirst("@\\d+$", "") : node.get("title").asString(hint);
    }

    private Type add(Shape objects, String hint, Function<String, Type> make) {
        String reserved = storeNames.remove(objects);
        if (reserved != null) {
            return put(make.apply(reserved));
        }
        List<Node> sources = sources(objects);
        String name = nameOf(sources, hint);
        // Hytale gives every union that one title.
        return add(name.equals("Type Selector") || !namer.isFree(name) ? hint : name, make);
    }

    private Type add(String wish, Function<String, Type> make) {
        return put(make.apply(namer.claim(wish)));
    }

    private Type put(Type type) {
        if (declared.size() >= MAX_TYPES) {
            throw new IllegalArgumentException("limit: the schemas need more than " + MAX_TYPES + " types");
        }
        declared.put(type.spelling(), type);
        return type;
    }

    /** Not computeIfAbsent, since making one type makes others. */
    private Type once(Object identity, Supplier<Type> make) {
        if (!made.containsKey(identity)) {
            made.putIfAbsent(identity, make.get());
        }
        return made.get(identity);
    }
}

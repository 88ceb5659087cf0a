package assetd.records;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a schema allows at one place: a value fits at least one of the variants. So {allOf: [A, {anyOf: [B, C]}]} has
 * the variants A with B, and A with C. Equal shapes get one Java type, which is what ends a recursion.
 */
record Shape(Set<Variant> variants) {
    static final Shape ANY = new Shape(Set.of(Variant.ANY));
    static final Shape NONE = new Shape(Set.of());
    private static final int MAX_VARIANTS = 4096;

    static Shape anyOf(Stream<Shape> shapes) {
        return of(shapes.flatMap(shape -> shape.variants.stream()));
    }

    /** The defaults of the last one win. */
    static Shape allOf(Stream<Shape> shapes) {
        return shapes.reduce(ANY, (all, next) -> all.and(next, Variant::under));
    }

    /** The defaults of the first one win. */
    static Shape ranked(Stream<Shape> shapes) {
        return shapes.reduce(ANY, (all, next) -> all.and(next, Variant::over));
    }

    /** Only the variants that allow the kind. */
    Shape only(Kind kind) {
        return of(variants.stream().filter(variant -> variant.kinds().contains(kind)));
    }

    Shape map(Function<Variant, Shape> step) {
        return anyOf(variants.stream().map(step));
    }

    Stream<Node> nodes() {
        return variants.stream().flatMap(variant -> variant.nodes().stream());
    }

    private Shape and(Shape other, BinaryOperator<Variant> join) {
        if (equals(ANY) || other.equals(ANY)) {
            return equals(ANY) ? other : this;
        }
        if ((long) variants.size() * other.variants.size() > MAX_VARIANTS) {
            throw nodes().findFirst().orElseThrow()
                    .fault("limit: its anyOf and oneOf combine in more than " + MAX_VARIANTS + " ways");
        }
        return of(variants.stream().flatMap(own -> other.variants.stream().map(next -> join.apply(own, next)))
                .filter(variant -> !variant.kinds().isEmpty()));
    }

    private static Shape of(Stream<Variant> variants) {
        return new Shape(variants.collect(Collectors.toCollection(LinkedHashSet::new)));
    }
}

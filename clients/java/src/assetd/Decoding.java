package assetd;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Strict readers of JSON, from which generated records and your own decoders are made. Each throws a
 * {@link Mismatch} that says where: {@code Drops[2].Count must be an integer, not "many"}.
 */
public final class Decoding {
    private static final int SHOWN_LETTERS = 40;
    /** From here on, a double may not be the integer that was written. */
    private static final double INEXACT = 0x1p53;
    private static final Map<String, Double> UNWRITABLE = Map.of("NaN", Double.NaN,
            "Infinity", Double.POSITIVE_INFINITY, "-Infinity", Double.NEGATIVE_INFINITY);

    private Decoding() {
    }

    /** A value that is not of the kind that was asked for. */
    public static final class Mismatch extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        private String path = "";

        private Mismatch(String fault) {
            super(fault);
        }

        @Override
        public String getMessage() {
            return (path.isEmpty() ? "the value" : path.substring(path.startsWith(".") ? 1 : 0)) + " "
                    + super.getMessage();
        }

        private Mismatch within(Object step) {
            path = (step instanceof Integer ? "[" + step + "]" : "." + step) + path;
            return this;
        }
    }

    public static Json any(Json json) {
        return json;
    }

    public static boolean bool(Json json) {
        return check(json.isBoolean(), "a boolean", json).asBoolean(false);
    }

    public static String string(Json json) {
        return check(json.isString(), "a string", json).asString("");
    }

    /** It takes 12.0, and never rounds. */
    public static long integer(Json json) {
        Number number = check(json.isNumber(), "an integer", json).asNumber();
        if (number instanceof Double real) {
            check(real == Math.rint(real), "an integer", json);
            check(Math.abs(real) < INEXACT, "written without a point or an exponent", json);
        }
        return check(!(number instanceof BigDecimal), "an integer of 64 bits", json).asLong(0);
    }

    /** It also takes the strings "NaN", "Infinity" and "-Infinity", as Hytale does. */
    public static double number(Json json) {
        Double named = UNWRITABLE.get(json.asString(""));
        return named != null ? named : check(json.isNumber(), "a number", json).asDouble(0);
    }

    /** The constant whose {@code toString()} is the string. */
    public static <E extends Enum<E>> Function<Json, E> constant(E[] constants) {
        Map<String, E> byText = new LinkedHashMap<>();
        for (E constant : constants) {
            byText.put(constant.toString(), constant);
        }
        String expected = "one of " + Json.of(byText.keySet());
        return json -> byText.get(check(byText.containsKey(json.asString(null)), expected, json).asString(""));
    }

    /** It also takes another letter case, and underscores: DEPTH_INTO_FLOOR for DepthIntoFloor. */
    public static <E extends Enum<E>> Function<Json, E> looseConstant(E[] constants) {
        Function<Json, E> exact = constant(constants);
        Map<String, List<E>> byLetters = Arrays.stream(constants).collect(Collectors.groupingBy(Decoding::letters));
        return json -> {
            List<E> alike = byLetters.getOrDefault(letters(json.asString("")), List.of());
            return json.isString() && alike.size() == 1 ? alike.get(0) : exact.apply(json);
        };
    }

    public static <T> Function<Json, Optional<T>> nullable(Function<Json, T> decoder) {
        return json -> json.isNull() ? Optional.empty() : Optional.of(decoder.apply(json));
    }

    public static <T> Function<Json, List<T>> list(Function<Json, T> decoder) {
        return json -> {
            List<T> list = new ArrayList<>();
            for (Json element : check(json.isArray(), "an array", json).elements()) {
                list.add(at(list.size(), element, decoder));
            }
            return List.copyOf(list);
        };
    }

    public static <T> Function<Json, Map<String, T>> map(Function<Json, T> decoder) {
        return json -> others(json, decoder, Set.of());
    }

    /** The members that are not named, in their order. */
    public static <T> Map<String, T> others(Json object, Function<Json, T> decoder, Set<String> named) {
        Map<String, T> map = new LinkedHashMap<>();
        members(object).forEach((name, member) -> {
            if (!named.contains(name)) {
                map.put(name, at(name, member, decoder));
            }
        });
        return Collections.unmodifiableMap(map);
    }

    public static <T> T required(Json object, String name, Function<Json, T> decoder) {
        Json member = members(object).get(name);
        if (member == null) {
            throw new Mismatch("is missing").within(name);
        }
        return at(name, member, decoder);
    }

    /** An absent member reads as the fallback, which is JSON text. */
    public static <T> T member(Json object, String name, Function<Json, T> decoder, String fallback) {
        Json member = members(object).get(name);
        return at(name, member == null ? Json.parse(fallback) : member, decoder);
    }

    /** An absent member reads as null. */
    public static <T> T member(Json object, String name, Function<Json, T> decoder) {
        return at(name, members(object).getOrDefault(name, Json.NULL), decoder);
    }

    public static <T> T whole(Json json, Function<Json, T> decoder) {
        return decoder.apply(json);
    }

    /** For one of the kinds that a value may be of. */
    public static <T> Optional<T> when(boolean isOfKind, Json json, Function<Json, T> decoder) {
        return isOfKind ? Optional.of(decoder.apply(json)) : Optional.empty();
    }

    /** Gives the value, if it is as expected. */
    public static Json check(boolean holds, String expected, Json json) {
        if (holds) {
            return json;
        }
        String text = json.isObject() ? "an object" : json.isArray() ? "an array" : json.toString();
        throw new Mismatch("must be " + expected + ", not "
                + (text.length() > SHOWN_LETTERS ? text.substring(0, SHOWN_LETTERS) + "..." : text));
    }

    private static String letters(Object name) {
        return name.toString().replace("_", "").toLowerCase(Locale.ROOT);
    }

    private static Map<String, Json> members(Json object) {
        return check(object.isObject(), "an object", object).members();
    }

    private static <T> T at(Object step, Json json, Function<Json, T> decoder) {
        try {
            return decoder.apply(json);
        } catch (Mismatch mismatch) {
            throw mismatch.within(step);
        }
    }
}

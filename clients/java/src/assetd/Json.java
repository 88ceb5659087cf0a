package assetd;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * An immutable JSON value. What is absent reads as {@link #NULL}, so steps can be chained:
 * {@code stone.get("Sounds").get("Step").get("Range").asDouble(16)}.
 */
public final class Json {
    public static final Json NULL = new Json(null);
    /** So many always fit a long. */
    private static final int SAFE_DIGITS = 18;

    /** Null, a Boolean, String, Long, Double or BigDecimal, or an unmodifiable List or Map of Json. */
    private final Object value;

    Json(Object value) {
        this.value = value;
    }

    /** Throws IllegalArgumentException unless the text is strict JSON. */
    public static Json parse(String text) {
        return JsonParser.parse(text);
    }

    /** Copies null, a boolean, a number, a string, a Json, or a collection or map of those. */
    public static Json of(Object value) {
        if (value instanceof Json json) {
            return json;
        }
        if (value == null || value instanceof Boolean || value instanceof String) {
            return new Json(value);
        }
        if (value instanceof Number) {
            return parse(value.toString());
        }
        if (value instanceof Collection<?> elements) {
            return new Json(elements.stream().map(Json::of).toList());
        }
        if (value instanceof Map<?, ?> members) {
            Map<String, Json> copy = new LinkedHashMap<>();
            members.forEach((name, member) -> copy.put(name.toString(), of(member)));
            return new Json(Collections.unmodifiableMap(copy));
        }
        throw new IllegalArgumentException("JSON has no place for a " + value.getClass().getName());
    }

    /** Keeps every digit of a number that is too large for a long or a double. */
    static Json number(String digits, boolean isWhole) {
        if (isWhole && digits.length() <= SAFE_DIGITS) {
            return new Json(Long.valueOf(digits));
        }
        if (isWhole) {
            BigInteger whole = new BigInteger(digits);
            return whole.bitLength() < Long.SIZE ? new Json(whole.longValue()) : new Json(new BigDecimal(whole));
        }
        double real = Double.parseDouble(digits);
        return Double.isFinite(real) ? new Json(real) : new Json(new BigDecimal(digits));
    }

    /** Null unless this is a number. */
    Number asNumber() {
        return value instanceof Number number ? number : null;
    }

    public Json get(String name) {
        return members().getOrDefault(name, NULL);
    }

    public Json get(int position) {
        List<Json> elements = elements();
        return position >= 0 && position < elements.size() ? elements.get(position) : NULL;
    }

    public boolean has(String name) {
        return members().containsKey(name);
    }

    /** In their order. Empty unless this is an object. */
    @SuppressWarnings("unchecked")
    public Map<String, Json> members() {
        return value instanceof Map ? (Map<String, Json>) value : Map.of();
    }

    /** Empty unless this is an array. */
    @SuppressWarnings("unchecked")
    public List<Json> elements() {
        return value instanceof List ? (List<Json>) value : List.of();
    }

    /** An object with the members of this one, and that one set. */
    public Json with(String name, Object member) {
        Map<String, Json> copy = new LinkedHashMap<>(members());
        copy.put(name, of(member));
        return new Json(Collections.unmodifiableMap(copy));
    }

    public boolean isNull() {
        return value == null;
    }

    public boolean isBoolean() {
        return value instanceof Boolean;
    }

    public boolean isNumber() {
        return value instanceof Number;
    }

    public boolean isString() {
        return value instanceof String;
    }

    public boolean isArray() {
        return value instanceof List;
    }

    public boolean isObject() {
        return value instanceof Map;
    }

    public boolean asBoolean(boolean otherwise) {
        return value instanceof Boolean truth ? truth : otherwise;
    }

    public int asInt(int otherwise) {
        return value instanceof Number number ? number.intValue() : otherwise;
    }

    public long asLong(long otherwise) {
        return value instanceof Number number ? number.longValue() : otherwise;
    }

    public double asDouble(double otherwise) {
        return value instanceof Number number ? number.doubleValue() : otherwise;
    }

    public String asString(String otherwise) {
        return value instanceof String text ? text : otherwise;
    }

    /** The elements that are strings. */
    public List<String> strings() {
        return elements().stream().filter(Json::isString).map(element -> (String) element.value).toList();
    }

    /** The order of members does not count. 1 and 1.0 differ. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Json json && Objects.equals(value, json.value);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(value);
    }

    /** Compact JSON. */
    @Override
    public String toString() {
        StringBuilder out = new StringBuilder();
        write(out);
        return out.toString();
    }

    private void write(StringBuilder out) {
        if (isObject()) {
            out.append('{');
            members().forEach((name, member) -> member.write(quote(name, separate(out)).append(':')));
            out.append('}');
        } else if (isArray()) {
            out.append('[');
            elements().forEach(element -> element.write(separate(out)));
            out.append(']');
        } else if (value instanceof String text) {
            quote(text, out);
        } else {
            out.append(value);
        }
    }

    private static StringBuilder separate(StringBuilder out) {
        char last = out.charAt(out.length() - 1);
        return last == '{' || last == '[' ? out : out.append(',');
    }

    private static StringBuilder quote(String text, StringBuilder out) {
        out.append('"');
        for (char letter : text.toCharArray()) {
            if (letter < ' ') {
                out.append(String.format("\\u%04x", (int) letter));
            } else {
                out.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
            }
        }
        return out.append('"');
    }
}

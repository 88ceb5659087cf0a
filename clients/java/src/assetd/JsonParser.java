package assetd;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads strict JSON, which is all that the daemon serves. */
final class JsonParser {
    /** With patches, the daemon serves up to 2,040. */
    private static final int MAX_DEPTH = 2048;
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";
    /** Most objects are small. */
    private static final int FIRST_CAPACITY = 4;
    private static final int LONGEST_SHARED = 64;
    /** Threads may race on it, which does no harm, since strings are immutable. */
    private static final String[] RECENT_NAMES = new String[4096];

    private final String text;
    private int at;

    private JsonParser(String text) {
        this.text = text;
    }

    static Json parse(String text) {
        JsonParser parser = new JsonParser(text);
        Json value = parser.value();
        parser.require(parser.at == text.length(), "the end");
        return value;
    }

    /** The text of each member of an object, in order. Only the object itself is checked, and not those texts. */
    static Map<String, String> split(String text) {
        JsonParser parser = new JsonParser(text);
        Map<String, String> members = new LinkedHashMap<>();
        parser.skipSpace();
        parser.require(parser.take("{"), "an object");
        parser.skipSpace();
        if (!parser.take("}")) {
            do {
                members.put(parser.name(), parser.stepOver());
            } while (parser.take(","));
            parser.require(parser.take("}"), "a comma or a closing bracket");
        }
        parser.skipSpace();
        parser.require(parser.at == text.length(), "the end");
        return members;
    }

    /** An array or an object whose end is still to come. */
    private static final class Open {
        private final List<Json> elements;
        private final Map<String, Json> members;
        private String name;

        Open(boolean isObject) {
            elements = isObject ? null : new ArrayList<>();
            members = isObject ? new LinkedHashMap<>(FIRST_CAPACITY) : null;
        }

        String closer() {
            return members == null ? "]" : "}";
        }

        void add(Json value) {
            if (members == null) {
                elements.add(value);
            } else {
                members.put(name, value);
            }
        }

        Json close() {
            return members == null ? new Json(List.copyOf(elements)) : new Json(Collections.unmodifiableMap(members));
        }
    }

    /** Without recursion, since a thread's stack may not hold MAX_DEPTH levels. */
    private Json value() {
        Deque<Open> open = new ArrayDeque<>();
        while (true) {
            for (Json value = begin(open); value != null; value = end(open)) {
                skipSpace();
                if (open.isEmpty()) {
                    return value;
                }
                open.peek().add(value);
            }
        }
    }

    /** Reads the next item, or only opens it and returns null. */
    private Json begin(Deque<Open> open) {
        require(open.size() <= MAX_DEPTH, "at most " + MAX_DEPTH + " levels");
        skipSpace();
        if (!open.isEmpty() && open.peek().members != null) {
            open.peek().name = share(name());
        }
        if (!take("{[")) {
            return scalar();
        }
        open.push(new Open(text.charAt(at - 1) == '{'));
        skipSpace();
        return take(open.peek().closer()) ? open.pop().close() : null;
    }

    /** After an item: its container if that ends here, or null if another item follows. */
    private Json end(Deque<Open> open) {
        if (take(",")) {
            return null;
        }
        require(take(open.peek().closer()), "a comma or a closing bracket");
        return open.pop().close();
    }

    private String name() {
        skipSpace();
        String name = string();
        skipSpace();
        require(take(":"), "a colon");
        skipSpace();
        return name;
    }

    /** Up to the comma or the bracket that follows a value. */
    private String stepOver() {
        int start = at;
        for (int depth = 0; at < text.length() && (depth > 0 || !isAt(",}]"));) {
            switch (text.charAt(at++)) {
                case '"' -> stepOverString();
                case '{', '[' -> depth++;
                case '}', ']' -> depth--;
                default -> { }
            }
        }
        return text.substring(start, at);
    }

    private void stepOverString() {
        for (char letter = next(); letter != '"'; letter = next()) {
            if (letter == '\\') {
                next();
            }
        }
    }

    private Json scalar() {
        return switch (at < text.length() ? text.charAt(at) : ' ') {
            case '"' -> new Json(string());
            case 't' -> word("true", new Json(true));
            case 'f' -> word("false", new Json(false));
            case 'n' -> word("null", Json.NULL);
            default -> number();
        };
    }

    private String string() {
        require(take("\""), "a string");
        int start = at;
        while (at < text.length() && isPlain(text.charAt(at))) {
            at++;
        }
        if (take("\"")) {
            return text.substring(start, at - 1);
        }
        StringBuilder out = new StringBuilder().append(text, start, at);
        for (char letter = next(); letter != '"'; letter = next()) {
            require(letter >= ' ', "an escape in place of a control character");
            out.append(letter == '\\' ? escape() : letter);
        }
        return out.toString();
    }

    private static boolean isPlain(char letter) {
        return letter >= ' ' && letter != '"' && letter != '\\';
    }

    /** A store's values repeat a few names, so one copy of each saves much of a view's memory. */
    private static String share(String name) {
        int slot = name.hashCode() & (RECENT_NAMES.length - 1);
        String recent = RECENT_NAMES[slot];
        if (name.equals(recent)) {
            return recent;
        }
        if (name.length() <= LONGEST_SHARED) {
            RECENT_NAMES[slot] = name;
        }
        return name;
    }

    private char escape() {
        char kind = next();
        if (kind == 'u') {
            return (char) HexFormat.fromHexDigits(new String(new char[] {next(), next(), next(), next()}));
        }
        require(ESCAPES.indexOf(kind) >= 0, "a known escape");
        return ESCAPED.charAt(ESCAPES.indexOf(kind));
    }

    private Json number() {
        int start = at;
        take("-");
        if (!take("0")) {
            digits();
        }
        int wholeEnd = at;
        if (take(".")) {
            digits();
        }
        if (take("eE")) {
            take("+-");
            digits();
        }
        return Json.number(text.substring(start, at), at == wholeEnd);
    }

    private void digits() {
        int start = at;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        require(at > start, "a value");
    }

    private Json word(String word, Json value) {
        require(text.startsWith(word, at), word);
        at += word.length();
        return value;
    }

    private void skipSpace() {
        while (at < text.length() && text.charAt(at) <= ' ' && isAt(" \t\r\n")) {
            at++;
        }
    }

    private boolean isAt(String anyOf) {
        return at < text.length() && anyOf.indexOf(text.charAt(at)) >= 0;
    }

    private boolean take(String anyOf) {
        boolean isThere = isAt(anyOf);
        at += isThere ? 1 : 0;
        return isThere;
    }

    private char next() {
        require(at < text.length(), "a closing quote");
        return text.charAt(at++);
    }

    private void require(boolean holds, String expected) {
        if (!holds) {
            long line = 1 + text.chars().limit(at).filter(letter -> letter == '\n').count();
            throw new IllegalArgumentException("not JSON: expected " + expected
                    + (line > 1 ? " in line " + line : " at offset " + at));
        }
    }
}

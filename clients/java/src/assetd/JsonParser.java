package assetd;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads strict JSON, which is all that the daemon serves. */
final class JsonParser {
    private static final int MAX_DEPTH = 1024;
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final String text;
    private int at;

    private JsonParser(String text) {
        this.text = text;
    }

    static Json parse(String text) {
        JsonParser parser = new JsonParser(text);
        Json value = parser.value(0);
        parser.require(parser.at == text.length(), "the end");
        return value;
    }

    private Json value(int depth) {
        require(depth <= MAX_DEPTH, "at most " + MAX_DEPTH + " levels");
        skipSpace();
        Json value = switch (at < text.length() ? text.charAt(at) : ' ') {
            case '{' -> object(depth);
            case '[' -> array(depth);
            case '"' -> new Json(string());
            case 't' -> word("true", new Json(true));
            case 'f' -> word("false", new Json(false));
            case 'n' -> word("null", Json.NULL);
            default -> number();
        };
        skipSpace();
        return value;
    }

    private Json object(int depth) {
        Map<String, Json> members = new LinkedHashMap<>();
        sequence("}", () -> {
            skipSpace();
            String name = string();
            skipSpace();
            require(take(":"), "a colon");
            members.put(name, value(depth + 1));
        });
        return new Json(Collections.unmodifiableMap(members));
    }

    private Json array(int depth) {
        List<Json> elements = new ArrayList<>();
        sequence("]", () -> elements.add(value(depth + 1)));
        return new Json(List.copyOf(elements));
    }

    private void sequence(String closer, Runnable readItem) {
        at++;
        skipSpace();
        if (take(closer)) {
            return;
        }
        do {
            readItem.run();
        } while (take(","));
        require(take(closer), "a comma or a closing bracket");
    }

    private String string() {
        require(take("\""), "a string");
        StringBuilder out = new StringBuilder();
        for (char letter = next(); letter != '"'; letter = next()) {
            require(letter >= ' ', "an escape in place of a control character");
            out.append(letter == '\\' ? escape() : letter);
        }
        return out.toString();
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
        while (isAt(" \t\r\n")) {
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
            throw new IllegalArgumentException("not JSON: expected " + expected + " at offset " + at);
        }
    }
}

package assetd.records;

import java.util.ArrayList;
import java.util.List;

/** Puts people's text into Java source, where it must stay text. */
final class JavaText {
    /** A class file's string has 65,535 bytes, and a letter may take three. */
    private static final int LONGEST_CONSTANT = 20_000;

    private JavaText() {
    }

    /** A backslash is written in octal, since javac reads a Unicode escape before all else. */
    static String literal(String text) {
        if (text.length() > LONGEST_CONSTANT) {
            List<String> parts = new ArrayList<>();
            for (int at = 0; at < text.length(); at += LONGEST_CONSTANT) {
                parts.add(literal(text.substring(at, Math.min(text.length(), at + LONGEST_CONSTANT))));
            }
            return "String.join(\"\", " + String.join(", ", parts) + ")";
        }
        StringBuilder out = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == '\\') {
                out.append(String.format("\\%03o", (int) letter));
            } else {
                out.append(letter == '"' ? "\\" : "").append(letter);
            }
        }
        return out.append('"').toString();
    }

    /** For one line of Javadoc, with nothing that ends it, or starts a tag, an escape or HTML. */
    static String comment(String text) {
        StringBuilder out = new StringBuilder();
        text.strip().replaceAll("[\\s\\p{Cntrl}]+", " ").codePoints().forEach(letter -> {
            boolean endsComment = letter == '/' && !out.isEmpty() && out.charAt(out.length() - 1) == '*';
            if (endsComment || letter > '~' || "\\@<>&".indexOf(letter) >= 0) {
                out.append("&#").append(letter).append(';');
            } else {
                out.appendCodePoint(letter);
            }
        });
        return out.toString();
    }

    /** So that the source means the same whatever encoding javac assumes. */
    static String ascii(CharSequence source) {
        StringBuilder out = new StringBuilder();
        source.chars().forEach(letter -> out.append(letter > '~' ? String.format("\\u%04x", letter) : (char) letter));
        return out.toString();
    }
}

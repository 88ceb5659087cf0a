package assetd.records;

import assetd.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a schema's file, which like the daemon's may have comments, trailing commas, NaN and Infinity. */
final class LooseJson {
    /** Each pattern steps over strings, which stay as they are. */
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"?|";
    private static final Pattern EXTRAS =
            Pattern.compile(STRING + "^\uFEFF|//[^\n]*+|/\\*.*?(?:\\*/|\\z)|NaN|Infinity", Pattern.DOTALL);
    private static final Pattern LAST_COMMAS = Pattern.compile(STRING + ",(?=\\s*+[\\]}])", Pattern.DOTALL);

    private LooseJson() {
    }

    /** Throws IllegalArgumentException, with the line where there is one. */
    static Json parse(byte[] bytes) {
        String text = EXTRAS.matcher(decode(bytes)).replaceAll(LooseJson::strict);
        return Json.parse(LAST_COMMAS.matcher(text).replaceAll(LooseJson::strict));
    }

    private static String decode(byte[] bytes) {
        // No UTF-8 has a byte of UTF-16's mark.
        boolean isWide = bytes.length > 0 && (bytes[0] == (byte) 0xFE || bytes[0] == (byte) 0xFF);
        Charset charset = isWide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("it is not " + charset + "; save it as UTF-8", e);
        }
    }

    /** Line ends stay, so that an error names the right line. */
    private static String strict(MatchResult match) {
        String found = match.group();
        return switch (found.charAt(0)) {
            case '"' -> Matcher.quoteReplacement(found);
            case 'N' -> "null";
            case 'I' -> "1.79e308";
            default -> " " + "\n".repeat((int) found.chars().filter(letter -> letter == '\n').count());
        };
    }
}

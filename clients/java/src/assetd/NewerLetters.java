package assetd;

import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** What folding needs of Unicode 14 and 15, which the daemon knows and Java 17 does not. */
final class NewerLetters {
    /** The first capital, the last, and the distance to the small letter. */
    private static final int[][] CAPITALS = {
        {0x2C2F, 0x2C2F, 48}, {0xA7C0, 0xA7C0, 1}, {0xA7D0, 0xA7D0, 1}, {0xA7D6, 0xA7D6, 1}, {0xA7D8, 0xA7D8, 1},
        {0x10570, 0x1057A, 39}, {0x1057C, 0x1058A, 39}, {0x1058C, 0x10592, 39}, {0x10594, 0x10595, 39},
    };
    /** A row for each combining class: an older mark that composes with nothing, and then the newer marks. */
    private static final int[][] MARKS = {
        {0x1E94A, 0xC3C},
        {0x11D97, 0x1715, 0x11070, 0x11F41, 0x11F42},
        {0x302A, 0x1DFA},
        {0x1E8D6, 0x899, 0x89A, 0x89B, 0x8CF, 0x8D0, 0x8D1, 0x8D2, 0x1AC3, 0x1AC4, 0x1ACA, 0x10EFD, 0x10EFE, 0x10EFF,
            0x10F83, 0x10F85, 0x1E4EE},
        {0x1E949, 0x898, 0x89C, 0x89D, 0x89E, 0x89F, 0x8CA, 0x8CB, 0x8CC, 0x8CD, 0x8CE, 0x1AC1, 0x1AC2, 0x1AC5, 0x1AC6,
            0x1AC7, 0x1AC8, 0x1AC9, 0x1ACB, 0x1ACC, 0x1ACD, 0x1ACE, 0x10F82, 0x10F84, 0x1E08F, 0x1E2AE, 0x1E4EF},
        {0x1DF6, 0x1E4EC, 0x1E4ED},
    };
    private static final Map<Integer, Integer> STAND_INS = new HashMap<>();

    static {
        for (int[] marks : MARKS) {
            Arrays.stream(marks).forEach(mark -> STAND_INS.put(mark, marks[0]));
        }
    }

    private NewerLetters() {
    }

    /** Any other letter stays as it is. */
    static int lower(int letter) {
        for (int[] range : CAPITALS) {
            if (letter >= range[0] && letter <= range[1]) {
                return letter + range[2];
            }
        }
        return letter;
    }

    /** NFC. Older marks stand in for newer ones. Marks of one class keep their order, so each can be put back. */
    static String compose(CharSequence text) {
        if (text.codePoints().noneMatch(STAND_INS::containsKey)) {
            return Normalizer.normalize(text, Normalizer.Form.NFC);
        }
        Map<Integer, Queue<Integer>> replaced = new HashMap<>();
        StringBuilder older = new StringBuilder();
        text.codePoints().forEach(letter -> {
            if (STAND_INS.containsKey(letter)) {
                replaced.computeIfAbsent(STAND_INS.get(letter), standIn -> new ArrayDeque<>()).add(letter);
            }
            older.appendCodePoint(STAND_INS.getOrDefault(letter, letter));
        });
        StringBuilder composed = new StringBuilder();
        Normalizer.normalize(older, Normalizer.Form.NFC).codePoints()
                .map(letter -> replaced.containsKey(letter) ? replaced.get(letter).remove() : letter)
                .forEach(composed::appendCodePoint);
        return composed.toString();
    }
}

package assetd;

import java.util.Locale;

/** The daemon's rules for addresses, and for which spellings are the same name. */
final class Names {
    private static final int DOTLESS_I = 0x131;
    /** No key is so long, and the JDK takes quadratic time to order marks. */
    private static final int LONGEST_NAME = 8192;
    /** The daemon's utf8proc, unlike Unicode, drops this old Korean vowel after a syllable that has no ending. */
    private static final char SWALLOWED_VOWEL = 0x11A7;
    private static final int SYLLABLE_ENDINGS = 28;

    private Names() {
    }

    /** Where the store's name ends. */
    static int markOf(String address) {
        for (int at = 0; at < address.length(); at++) {
            char letter = address.charAt(at);
            if (letter == ':' || letter == '#' || letter == '@') {
                return at;
            }
        }
        throw new IllegalArgumentException(
                "\"" + address + "\" is not an address; write Store:Key, Store#12 or Store@tag");
    }

    static boolean isTag(String address) {
        return address.charAt(markOf(address)) == '@';
    }

    /** The one spelling under which a mirror has the address. */
    static String canonical(String address) {
        int mark = markOf(address);
        String rest = address.substring(mark + 1);
        return fold(address.substring(0, mark)) + address.charAt(mark) + switch (address.charAt(mark)) {
            case ':' -> fold(rest);
            case '#' -> rest.replaceFirst("^0+(?=\\d)", "");
            default -> rest;
        };
    }

    /** By code point, as UTF-8 sorts. String.compareTo puts a surrogate pair before U+E000. */
    static int compare(String a, String b) {
        for (int at = 0; at < a.length() && at < b.length(); at++) {
            if (a.charAt(at) != b.charAt(at)) {
                return a.codePointAt(at) - b.codePointAt(at);
            }
        }
        return a.length() - b.length();
    }

    /** Unicode's full case folding in NFC, which the JDK does not offer. */
    static String fold(String name) {
        if (name.length() > LONGEST_NAME || name.chars().allMatch(letter -> letter < 0x80)) {
            return name.toLowerCase(Locale.ROOT);
        }
        StringBuilder folded = new StringBuilder();
        name.codePoints().forEach(letter -> folded.append(foldLetter(letter)));
        String composed = NewerLetters.compose(folded);
        return composed.indexOf(SWALLOWED_VOWEL) < 0 ? composed : NewerLetters.compose(swallowVowels(composed));
    }

    private static StringBuilder swallowVowels(String composed) {
        StringBuilder kept = new StringBuilder();
        char last = 0;
        for (char letter : composed.toCharArray()) {
            boolean isOpenSyllable = last >= '가' && last <= '히' && (last - '가') % SYLLABLE_ENDINGS == 0;
            if (letter != SWALLOWED_VOWEL || !isOpenSyllable) {
                kept.append(letter);
                last = letter;
            }
        }
        return kept;
    }

    /** Letter by letter, or a final sigma would stay one. Folding departs from lower case in two places. */
    private static String foldLetter(int letter) {
        String alone = Character.toString(NewerLetters.lower(letter));
        if (letter == DOTLESS_I) {
            return alone;
        }
        String upper = alone.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
        if (Character.UnicodeScript.of(letter) == Character.UnicodeScript.CHEROKEE) {
            return upper;
        }
        StringBuilder lower = new StringBuilder();
        upper.codePoints().map(Character::toLowerCase).forEach(lower::appendCodePoint);
        return lower.toString();
    }
}

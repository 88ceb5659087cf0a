package assetd.records;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Makes Java's names of people's, so that no two in one scope are the same. */
final class Namer {
    /** What the generated source uses without a package, or declares by itself. */
    static final List<String> USED_TYPES = List.of("Boolean", "Decoding", "Double", "Function", "Json", "List", "Long",
            "Map", "Optional", "Override", "Set", "String", "Unknown");
    private static final List<String> USED_METHODS = List.of("clone", "decode", "finalize", "getClass", "hashCode",
            "notify", "notifyAll", "toString", "wait");
    /** A type's name goes into that of a file. */
    private static final int LONGEST = 80;
    private static final Pattern GAPS = Pattern.compile("[^\\p{L}\\p{Nd}]+");
    private static final Pattern HUMPS =
            Pattern.compile("(?<=[\\p{Ll}\\p{Nd}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

    private final UnaryOperator<String> style;
    private final boolean ignoresCase;
    private final Set<String> reserved = new HashSet<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> lastNumbers = new HashMap<>();

    private Namer(UnaryOperator<String> style, boolean ignoresCase, List<String> used) {
        this.style = style;
        this.ignoresCase = ignoresCase;
        reserved.addAll(used);
    }

    /** In ASCII, and apart in more than case, so that any disk can hold their class files. */
    static Namer ofTypes(String outerName) {
        List<String> used = new ArrayList<>(USED_TYPES);
        used.add(outerName);
        return new Namer(text -> {
            String name = camel(text.replaceAll("[^\\p{ASCII}]", " "));
            return name.matches("[A-Z].*") ? name : "Type" + name;
        }, true, used);
    }

    static Namer ofComponents() {
        return new Namer(text -> {
            List<String> words = words(text);
            return words.isEmpty() ? "" : words.get(0).toLowerCase(Locale.ROOT)
                    + camel(String.join(" ", words.subList(1, words.size())));
        }, false, USED_METHODS);
    }

    static Namer ofConstants() {
        return new Namer(text -> String.join("_", words(text)).toUpperCase(Locale.ROOT), false, List.of());
    }

    boolean isFree(String text) {
        return !taken.contains(fold(spell(text)));
    }

    String claim(String text) {
        String wish = spell(text);
        String name = wish;
        while (!taken.add(fold(name))) {
            name = wish + "_" + (1 + lastNumbers.merge(wish, 1, Integer::sum));
        }
        return name;
    }

    /** The plainest spelling goes first, so that a schema's order does not decide which member a name reads. */
    Map<String, String> claimAll(Collection<String> texts) {
        Map<String, String> names = new HashMap<>();
        texts.stream().sorted(Comparator.comparing((String text) -> GAPS.matcher(text).find())
                .thenComparing(Comparator.naturalOrder())).forEach(text -> names.put(text, claim(text)));
        return names;
    }

    private String spell(String text) {
        String name = style.apply(text.length() > LONGEST ? text.substring(0, LONGEST) : text);
        name = name.isEmpty() ? style.apply("unnamed") : Character.isDigit(name.codePointAt(0)) ? "_" + name : name;
        return SourceVersion.isKeyword(name) || reserved.contains(name) ? name + "_" : name;
    }

    private String fold(String name) {
        return ignoresCase ? name.toLowerCase(Locale.ROOT) : name;
    }

    private static List<String> words(String text) {
        return GAPS.splitAsStream(text).flatMap(HUMPS::splitAsStream).filter(word -> !word.isEmpty()).toList();
    }

    private static String camel(String text) {
        StringBuilder name = new StringBuilder();
        for (String word : words(text)) {
            int first = word.codePointAt(0);
            name.appendCodePoint(Character.toUpperCase(first)).append(word.substring(Character.charCount(first)));
        }
        return name.toString();
    }
}

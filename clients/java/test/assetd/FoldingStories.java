package assetd;

import static assetd.Stage.expect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Where the JDK's Unicode and the daemon's could part. */
final class FoldingStories {
    private FoldingStories() {
    }

    /** Letters that the JDK does not know, each mark among marks of other classes, and seeded words. */
    static void newerLettersAndWordsFoldAsInTheDaemon(Stage stage) {
        int[] marks = stage.ask("marks").elements().stream().mapToInt(mark -> mark.asInt(0)).toArray();
        int[] letters = ("aAsSßẞσςΣiIıİᎠꭰᏸﬁﬃŉǰᾼᾳΐΩKÅéơ각가\u1100\u1161\u11A7\u11A8\u0B47\u0B3E\u0DD9\u0DCF\u0DCA"
                + "\u0301\u0307\u0308\u0323\u0345\u0344\u0F73\u0958\u2C2F").codePoints().toArray();
        List<String> names = new ArrayList<>();
        IntStream.range(0, Integer.getInteger("letters", 0x11000)).filter(letter -> !Character.isDefined(letter))
                .forEach(letter -> names.add(Character.toString(letter)));
        Arrays.stream(marks).forEach(mark -> names.add("a\u0315\u0301\u0323\u302A\u094D\u093C"
                + Character.toString(mark) + "\u0301\u0323\u302A\u094D\u093C\u0358"));
        Random dice = new Random(1);
        for (int i = Integer.getInteger("words", 6_000); i > 0; i--) {
            int[] word = IntStream.range(0, 2 + dice.nextInt(5)).map(at -> dice.nextInt(4) == 0
                    ? marks[dice.nextInt(marks.length)] : letters[dice.nextInt(letters.length)]).toArray();
            names.add(new String(word, 0, word.length));
        }
        expectSameFolding(names, stage);
    }

    static void expectSameFolding(List<String> names, Stage stage) {
        List<String> folded = stage.ask("fold", names).strings();
        expect(List.of(), IntStream.range(0, names.size()).filter(i -> !Names.fold(names.get(i)).equals(folded.get(i)))
                .mapToObj(i -> names.get(i).codePoints().mapToObj(Integer::toHexString).toList()).toList());
    }
}

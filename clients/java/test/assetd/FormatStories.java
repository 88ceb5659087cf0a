package assetd;

import static assetd.Stage.expect;
import static assetd.Stage.expectRejected;
import static assetd.Stage.json;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** The parts that need no server. */
final class FormatStories {
    private FormatStories() {
    }

    static void jsonIsReadAndWrittenExactly(Stage stage) {
        String text = "{\"a\":[1,-2.5,true,null,{},[]],\"\\\"{\":\"é😀\\u0001\\\\\",\"big\":123456789012345678901}";
        Json value = Json.parse(" " + text + "\n");
        expect(text, value.toString());
        expect(value, stage.ask("echo", value));
        expect(List.of(-2.5, 7), List.of(value.get("a").get(1).asDouble(0), value.get("b").get(3).asInt(7)));
        expect("\n/😀", Json.parse("\"\\n\\/\\ud83d\\ude00\"").asString(""));
        expect(json("{'a': [1, 2.5], 'b': 'c'}"), Json.of(Map.of("a", List.of(1, 2.5f))).with("b", "c"));
        for (String wrong : List.of("", "{", "[1,]", "{a:1}", "01", "1.", "-", "tru", "\"", "\"\\x\"", "\"\\u12g4\"",
                "\"\n\"", "1 2", "[".repeat(100_000))) {
            expectRejected(() -> Json.parse(wrong));
        }
        expectRejected(() -> Json.of(Double.NaN));
    }

    static void namesFoldAsInTheDaemon(Stage stage) {
        List<String> names = new ArrayList<>(List.of("Straße", "ΟΔΟΣ", "E\u0301cu", "İI", "ᾼ\u0301", "ǰ\u0323"));
        IntStream.range(1, Character.MAX_CODE_POINT)
                .filter(letter -> Character.isDefined(letter) && Character.getType(letter) < Character.PRIVATE_USE
                        || Character.getType(letter) > Character.SURROGATE)
                .forEach(letter -> names.add(Character.toString(letter)));
        expectSameFolding(stage, names);
        expect(List.of("block:a#b", "block#12", "block@Type:Rock"),
                List.of("Block:A#B", "BLOCK#012", "Block@Type:Rock").stream().map(Names::canonical).toList());
    }

    /** Marks meet each other in seeded words, and each that the JDK does not know meets one of every class. */
    static void newerLettersAndWordsFoldAsInTheDaemon(Stage stage) {
        int[] marks = stage.ask("marks").elements().stream().mapToInt(mark -> mark.asInt(0)).toArray();
        int[] letters = ("aAsSßẞσςΣiIıİᎠꭰᏸﬁﬃŉǰᾼᾳΐΩKÅéơ각가\u1100\u1161\u11A7\u11A8\u0B47\u0B3E\u0DD9\u0DCF\u0DCA"
                + "\u0301\u0307\u0308\u0323\u0345\u0344\u0F73\u0958\u2C2F").codePoints().toArray();
        List<String> names = new ArrayList<>();
        IntStream.range(0, Integer.getInteger("letters", 0x20000)).filter(letter -> !Character.isDefined(letter))
                .forEach(letter -> names.add(Character.toString(letter)));
        Arrays.stream(marks).forEach(mark -> names.add("a\u0315\u0301\u0323\u302A\u094D\u093C"
                + Character.toString(mark) + "\u0301\u0323\u302A\u094D\u093C\u0358"));
        Random dice = new Random(1);
        for (int i = Integer.getInteger("words", 20_000); i > 0; i--) {
            int[] word = IntStream.range(0, 2 + dice.nextInt(5)).map(at -> dice.nextInt(4) == 0
                    ? marks[dice.nextInt(marks.length)] : letters[dice.nextInt(letters.length)]).toArray();
            names.add(new String(word, 0, word.length));
        }
        expectSameFolding(stage, names);
    }

    private static void expectSameFolding(Stage stage, List<String> names) {
        List<String> folded = stage.ask("fold", names).strings();
        expect(List.of(), IntStream.range(0, names.size()).filter(i -> !Names.fold(names.get(i)).equals(folded.get(i)))
                .mapToObj(i -> names.get(i).codePoints().mapToObj(Integer::toHexString).toList()).toList());
    }

    static void addressesAreParsed(Stage stage) {
        expect(new Endpoint("[::1]", 7379, "default", null, 0, ""), Endpoint.parse("tcp:[::1]:7379"));
        expect(new Endpoint("host", 6379, "default", null, 0, ""), Endpoint.parse("redis://host"));
        expect(new Endpoint("a_b", 1, "me", "p@s+s", 2, "game:"),
                Endpoint.parse("redis://me:p%40s+s@a_b:1/2?prefix=game:"));
        expect(new Endpoint("host", 6379, "me", null, 0, ""), Endpoint.parse("redis://me@host"));
        for (String wrong : List.of("", "unix:", "host:1", "tcp:host", "tcp:host:0", "redis://", "redis://host?x=1")) {
            expectRejected(() -> new Options(wrong));
        }
    }

    static void repliesMayArriveByteByByte(Stage stage) {
        ReplyParser parser = new ReplyParser();
        ByteBuffer input = ByteBuffer.allocate(64);
        List<String> replies = new ArrayList<>();
        String wire = "%1\r\n+a\r\n*3\r\n$2\r\n\r\n\r\n_\r\n~0\r\n=6\r\ntxt:hi\r\n$0\r\n\r\n:-1\r\n";
        for (byte next : wire.getBytes(StandardCharsets.UTF_8)) {
            Optional.ofNullable(parser.next(input.put(next).flip())).ifPresent(reply -> replies.add(reply.toString()));
            input.compact();
        }
        expect(List.of("[a, [\r\n, null, []]]", "hi", "", "-1"), replies);
    }

    static void aListenerThatFallsFarBehindHearsAResync(Stage stage) {
        List<Runnable> tasks = new ArrayList<>();
        Listeners<Change> listeners = Listeners.ofChanges(new Callbacks(tasks::add, null));
        List<Change> heard = new ArrayList<>();
        listeners.add(heard::add);
        IntStream.range(0, 1002).forEach(i -> listeners.post(new Change(Json.of(Map.of("generation", i)))));
        tasks.forEach(Runnable::run);
        expect(List.of(true, false), heard.stream().map(Change::isResync).toList());
    }
}

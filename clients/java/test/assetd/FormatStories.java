package assetd;

import static assetd.Stage.expect;
import static assetd.Stage.expectRejected;
import static assetd.Stage.json;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        expect(true, Json.parse("[".repeat(2040) + "]".repeat(2040)).isArray());
        expectRejected(() -> Json.of(Double.NaN));
    }

    static void namesFoldAsInTheDaemon(Stage stage) {
        List<String> names = new ArrayList<>(List.of("Straße", "ΟΔΟΣ", "E\u0301cu", "İI", "ᾼ\u0301", "ǰ\u0323"));
        IntStream.range(1, Character.MAX_CODE_POINT)
                .filter(letter -> Character.isDefined(letter) && Character.getType(letter) < Character.PRIVATE_USE
                        || Character.getType(letter) > Character.SURROGATE)
                .forEach(letter -> names.add(Character.toString(letter)));
        FoldingStories.expectSameFolding(names, stage);
        expect(List.of("block:a#b", "block#12", "block@Type:Rock"),
                List.of("Block:A#B", "BLOCK#012", "Block@Type:Rock").stream().map(Names::canonical).toList());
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

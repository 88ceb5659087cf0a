package assetd;

import static assetd.Stage.await;
import static assetd.Stage.expect;
import static assetd.Stage.expectThrown;
import static assetd.Stage.hardness;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;

/** Bytes that are not what a daemon wrote. */
final class SnapshotFileStories {
    private static final int ROUNDS = Integer.getInteger("rounds", 6_000);
    private static final int[] EDGES = {0, 1, 2, -1, -2, 79, 80, 128, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 29};
    private static final List<String> KEYS = List.of("Stone", "Granite", "Straße", "Ice", "Unknown", "Nothing");

    private SnapshotFileStories() {
    }

    static void aRefusalSaysWhatIsWrong(Stage stage) throws IOException {
        stage.ask("export", "built");
        byte[] good = Files.readAllBytes(Path.of("built"));
        Snapshot copy = Snapshot.read(Path.of("built"));
        expectRefusal("is empty", new byte[0]);
        expectRefusal("is not a snapshot", "{}".getBytes());
        expectRefusal("is cut short", Arrays.copyOf(good, 5));
        expectRefusal("is cut short", Arrays.copyOf(good, good.length - 1));
        expectRefusal("is damaged: it is longer than its header says", Arrays.copyOf(good, good.length + 1));
        expectRefusal("is damaged: its checksum is wrong", words(good.clone()).putInt(200, 7).array());
        expectRefusal("is damaged, or in the format of a later release", seal(words(good.clone()).putInt(8, 2)));
        expectRefusal("is not a whole snapshot", seal(words(good.clone()).putInt(12, 1)));
        expectRefusal("is damaged: its tables do not fit in it", seal(words(good.clone()).putInt(24, 1 << 31)));
        expect(List.of(3, false), List.of(hardness(copy.get("Block:Stone")), copy.isShared()));
    }

    static void forgedBytesGiveAnswersOrRefusals(Stage stage) throws IOException {
        Assetd assets = stage.connect();
        byte[] whole = null;
        byte[] delta = null;
        // A delta is nil once the daemon has written its file again.
        for (int hardness = 4; delta == null; hardness++) {
            whole = Files.readAllBytes(Path.of(stage.ask("save").asString("")));
            stage.ask("edit", "Ice", Stage.json("{'Parent': 'Stone', 'Hardness': " + hardness + "}"));
            Reply reply = await(assets.call("SNAPSHOT.FOLLOW")).items().get(1);
            delta = reply.isNil() ? null : reply.bytes();
        }
        expect(0, refusalsOf(whole, delta));
        Random dice = new Random(Long.getLong("seed", 1));
        int refusedLookups = 0;
        int refusedFiles = 0;
        for (int round = 0; round < ROUNDS; round++) {
            boolean inDelta = dice.nextBoolean();
            byte[] forged = forge(inDelta ? delta : whole, dice);
            try {
                refusedLookups += inDelta ? refusalsOf(whole, forged)
                        : refusalsOf(forged, round % 2 == 0 ? null : delta);
            } catch (AssetdException e) {
                expect(AssetdException.DAMAGED, e.code());
                refusedFiles++;
            }
        }
        expect(true, refusedFiles > 0 && refusedFiles < ROUNDS / 2 && refusedLookups > ROUNDS / 20);
    }

    private static byte[] forge(byte[] good, Random dice) {
        ByteBuffer bytes = words(good.clone());
        for (int count = 1 + dice.nextInt(4); count > 0; count--) {
            int at = dice.nextInt(good.length - SnapshotFile.TRAILER_BYTES) & (dice.nextBoolean() ? -4 : -1);
            bytes.putInt(at, switch (dice.nextInt(5)) {
                case 0 -> EDGES[dice.nextInt(EDGES.length)];
                case 1 -> dice.nextInt(good.length);
                case 2 -> good.length - dice.nextInt(80);
                case 3 -> bytes.getInt(dice.nextInt(good.length - Integer.BYTES) & -4);
                default -> bytes.getInt(at) ^ 1 << dice.nextInt(Integer.SIZE);
            });
        }
        return seal(bytes);
    }

    /** Makes every kind of lookup. Any failure but a refusal ends the story. */
    private static int refusalsOf(byte[] whole, byte[] delta) {
        SnapshotFile file = new SnapshotFile(ByteBuffer.wrap(whole), "whole", null);
        Snapshot now = new Snapshot(new Overlay(file, delta == null ? null
                : new SnapshotFile(ByteBuffer.wrap(delta), "delta", file)), Snapshot.Origin.FILE, false);
        int refusals = refusal(() -> now.store("Block").keys()) + refusal(() -> now.tagged("Block@Type=Rock"))
                + refusal(() -> now.store("Sound").keys());
        for (int i = 0; i < KEYS.size(); i++) {
            String key = KEYS.get(i);
            int index = i;
            refusals += refusal(() -> now.get("Block:" + key)) + refusal(() -> now.indexOf("Block:" + key))
                    + refusal(() -> now.copy("Block#" + index, new byte[64]))
                    + refusal(() -> now.store("Block").keyOf(index))
                    + refusal(() -> now.hasTag("Block@Type=Rock", key));
        }
        return refusals;
    }

    private static int refusal(Runnable lookup) {
        try {
            lookup.run();
            return 0;
        } catch (AssetdException e) {
            expect(AssetdException.DAMAGED, e.code());
        } catch (IllegalArgumentException e) {
            expect(true, e.getMessage().contains("store"));
        }
        return 1;
    }

    private static void expectRefusal(String fault, byte[] bytes) throws IOException {
        Path file = Files.write(Path.of("built"), bytes);
        expect("DAMAGED built " + fault, expectThrown(AssetdException.DAMAGED, () -> Snapshot.map(file)).getMessage());
    }

    private static byte[] seal(ByteBuffer bytes) {
        CRC32 sum = new CRC32();
        sum.update(bytes.array(), 0, bytes.limit() - Long.BYTES);
        return bytes.putLong(bytes.limit() - Long.BYTES, sum.getValue()).array();
    }

    private static ByteBuffer words(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}

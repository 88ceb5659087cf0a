package assetd;

import static assetd.Stage.await;
import static assetd.Stage.block;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.expectRejected;
import static assetd.Stage.expectThrown;
import static assetd.Stage.hardness;
import static assetd.Stage.next;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** The mapped reader beside a daemon. */
final class SnapshotStories {
    private SnapshotStories() {
    }

    static void aSnapshotKeepsItsGeneration(Stage stage) {
        MappedReader reader = MappedReader.connect(stage.options());
        Snapshot before = await(reader.sync());
        BlockingQueue<Snapshot> heard = new LinkedBlockingQueue<>();
        reader.onGeneration(heard::add);
        expect(before.cursor(), next(heard).cursor());
        stage.edit("Stone", 5);
        Snapshot after = next(heard);
        expect(List.of(3, 5), List.of(hardness(before.get("Block:Granite")), hardness(after.get("Block:Granite"))));
        expect(before.generation().getAsLong() + 1, after.generation().getAsLong());
        stage.ask("save");
        await(reader.sync());
        stage.edit("Stone", 6);
        expect(6, hardness(next(heard).get("Block:Stone")));

        CompletableFuture<Void> editing = CompletableFuture.runAsync(() -> stage.ask("count_up", "Stone", 20));
        next(heard, now -> {
            expect(hardness(now.get("Block:Stone")), hardness(now.get("Block:Granite")));
            return hardness(now.get("Block:Stone")) == 20;
        });
        await(editing);
        reader.close();
        expectFailure(AssetdException.CLOSED, reader.sync());
        expect(3, hardness(before.get("Block:Stone")));
    }

    static void copyingAllocatesNothing(Stage stage) {
        MappedReader reader = MappedReader.connect(stage.options());
        await(reader.sync());
        stage.edit("Ice", 1);
        Snapshot now = await(reader.sync());
        byte[] small = new byte[3];
        expect(now.text("Block:Ice").length(), now.copy("Block:Ice", small));
        expect("\0\0\0", new String(small, StandardCharsets.UTF_8));
        byte[] room = new byte[100];
        expect(block(7).toString(), new String(room, 0, now.copy("BLOCK:STRASSE", room), StandardCharsets.UTF_8));
        expectRejected(() -> now.copy("Block@Type=Rock", room));
        expect(false, now.has("Block:\uD800"));

        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long start = threads.getCurrentThreadAllocatedBytes();
            boolean isRight = now.copy("Block:Stone", room) > 0 && now.copy("block:ICE", room) > 0
                    && now.copy("Block#2", room) > 0 && now.copy("Block:Nothing", room) == -1
                    && reader.snapshot().store("Block").copy(now.indexOf("Block:Ice"), room) > 0
                    && now.hasTag("Block@Type=Rock", "granite") && !now.store("Block").isPlaceholder(2);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - start);
            expect(true, isRight);
        }
        expect(0L, least);
    }

    static void itAnswersFromAFileUntilTheDaemonIsUp(Stage stage) {
        stage.ask("export", "built");
        stage.edit("Stone", 5);
        stage.ask("kill");
        Options hasty = stage.options().timeout(Duration.ofMillis(50));
        MappedReader empty = MappedReader.connect(hasty, Path.of("assetd.yaml"));
        expect("DAMAGED assetd.yaml is not a snapshot", stage.awaitError(AssetdException.DAMAGED).getMessage());
        expectThrown(AssetdException.OFFLINE, empty::snapshot);
        expectFailure(AssetdException.OFFLINE, empty.sync());

        MappedReader reader = MappedReader.connect(stage.options(), Path.of("built"));
        expect(3, hardness(reader.snapshot().get("Block:Stone")));
        expect(List.of(OptionalLong.empty(), Optional.empty(), false),
                List.of(reader.snapshot().generation(), reader.snapshot().cursor(), reader.isConnected()));
        CompletableFuture<Snapshot> sync = reader.sync();
        stage.ask("start");
        expect(5, hardness(await(sync).get("Block:Stone")));
        expect(List.of(true, Optional.empty()), List.of(reader.isConnected(), reader.lastError()));
    }

    static void aHungDaemonIsDownAndAnotherLedgerIsReported(Stage stage) {
        MappedReader reader = MappedReader.connect(stage.options().heartbeat(Duration.ofMillis(50)));
        Snapshot before = await(reader.sync());
        stage.ask("freeze");
        Stage.awaitState(reader::onConnection, false);
        expect(AssetdException.LOST, reader.lastError().orElseThrow().code());
        expect(3, hardness(reader.snapshot().get("Block:Stone")));
        stage.ask("kill");
        stage.ask("delete", ".assetd");
        stage.ask("start");
        expect(false, await(reader.sync()).ledgerId().equals(before.ledgerId()));
        stage.awaitError(AssetdException.LEDGER);
    }

    static void aFileThatIsCutInPlaceGoesOutOfUse(Stage stage) throws IOException {
        MappedReader reader = MappedReader.connect(stage.options().heartbeat(Duration.ofMillis(50)));
        await(reader.sync());
        Path file = Path.of(stage.ask("save").asString(""));
        stage.ask("freeze");
        Files.write(file, new byte[0]);
        stage.awaitError(AssetdException.DAMAGED);
        Stage.awaitState(reader::onConnection, false);
        expectThrown(AssetdException.OFFLINE, reader::snapshot);
        stage.ask("thaw");
        expect(3, hardness(await(reader.sync()).get("Block:Stone")));
        expect(true, reader.snapshot().isShared());
    }

    static void replacedFilesAreBounded(Stage stage) {
        MappedReader reader = MappedReader.connect(stage.options().maxReplacedBytes(2 << 20));
        List<Snapshot> kept = new ArrayList<>(List.of(await(reader.sync())));
        for (int hardness = 4; hardness < 8; hardness++) {
            kept.add(withNewFile(stage, reader, hardness));
        }
        // The daemon may have written a file of its own accord too, so the third is not known.
        expect(List.of(true, false, false), Stream.of(0, 3, 4).map(i -> kept.get(i).isShared()).toList());
        kept.clear();
        System.gc();
        expect(true, withNewFile(stage, reader, 8).isShared());
        // The collector unmaps on a thread of its own.
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (stage.ask("count_replaced", ProcessHandle.current().pid()).asInt(-1) != 0) {
            expect(true, System.nanoTime() < deadline);
            System.gc();
        }
    }

    /** A sync does not wait for a new file of the same generation, so another commit follows it. */
    private static Snapshot withNewFile(Stage stage, MappedReader reader, int hardness) {
        stage.edit("Stone", hardness);
        stage.ask("save");
        stage.edit("Ice", hardness);
        Snapshot snapshot = await(reader.sync());
        expect(hardness, hardness(snapshot.get("Block:Granite")));
        return snapshot;
    }
}

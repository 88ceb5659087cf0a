package assetd;

import static assetd.Stage.await;
import static assetd.Stage.awaitConnection;
import static assetd.Stage.block;
import static assetd.Stage.changesOf;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.fetchHardness;
import static assetd.Stage.hardness;
import static assetd.Stage.json;
import static assetd.Stage.next;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The daemon is absent, dies or hangs. */
final class OutageStories {
    private OutageStories() {
    }

    static void aClientMayStartBeforeTheDaemon(Stage stage) {
        stage.ask("kill");
        Assetd assets = Assetd.connect(stage.options().timeout(Duration.ofMillis(50)));
        CompletableFuture<IndexTable> blocks = assets.table("Block").ready();
        CompletableFuture<Json> filled = assets.packs().fill("mine", Map.of("Block:Mine", block(4)));
        expect(null, assets.get("Block:Stone"));
        expectFailure(AssetdException.OFFLINE, assets.fetch("Block:Granite"));
        expectFailure(AssetdException.OFFLINE, assets.packs().put("mine", "Block:Never", block(1)));

        stage.start(assets);
        await(filled);
        expect(4, hardness(await(blocks).get(assets.table("Block").indexOf("Mine"))));
        expect(3, hardness(assets.get("Block:Stone")));
        expect(Json.NULL, stage.ask("command", "GET", "Block:Never"));
    }

    static void theCacheOutlivesTheDaemonAndCatchesUp(Stage stage) {
        Assetd assets = stage.connect(stage.options().cacheSize(4));
        IndexTable blocks = await(assets.table("Block").ready());
        fetchHardness(assets, "Block:Granite");
        BlockingQueue<Change> changes = changesOf(assets);

        stage.kill(assets);
        IntStream.range(0, 100).forEach(i -> assets.get("Block:Missing_" + i % 2));
        expect(List.of(3, 3), List.of(fetchHardness(assets, "Block:Granite"), hardness(blocks.get(2))));
        stage.ask("write", "base/Server/Blocks/Stone.json", block(5));
        stage.ask("start");
        expect(true, next(changes).isResync());
        expect(List.of(5, 5), List.of(hardness(assets.get("Block:Granite")), hardness(blocks.get(2))));

        stage.edit("Stone", 6);
        expect(false, next(changes).isResync());
        expect(6, hardness(assets.get("Block:Granite")));
    }

    static void aHungDaemonIsNoticedAndAWriteIsNotRepeated(Stage stage) {
        Assetd assets = stage.connect(stage.options().heartbeat(Duration.ofMillis(200)));
        fetchHardness(assets, "Block:Stone");
        stage.ask("freeze");
        CompletableFuture<Reply> write = assets.call("PACK.CREATE", "once");
        CompletableFuture<Json> registration = assets.packs().create("again");
        expectFailure(AssetdException.LOST, write);
        awaitConnection(assets, false);
        expect(3, hardness(assets.get("Block:Stone")));

        stage.ask("kill");
        stage.start(assets);
        await(registration);
        expect(json("['base', 'again']"), stage.ask("packs"));
    }

    static void anotherLedgerIsReported(Stage stage) {
        Assetd assets = stage.connect();
        String before = assets.ledgerId().orElseThrow();
        stage.kill(assets);
        stage.ask("delete", ".assetd");
        stage.start(assets);
        String report = stage.awaitError(AssetdException.LEDGER).getMessage();
        expect(false, assets.ledgerId().orElseThrow().equals(before));
        expect(true, report.contains(before) && report.contains(assets.ledgerId().orElseThrow()));
    }

    static void closingEndsFuturesConnectionsAndThreads(Stage stage) throws InterruptedException {
        Assetd assets = stage.connect();
        fetchHardness(assets, "Block:Stone");
        await(assets.packs().generate("Block", "nothing", (key, value) -> Map.of()));
        stage.ask("freeze");
        CompletableFuture<?> unanswered = assets.fetch("Block:Granite");
        assets.close();
        assets.close();
        stage.ask("thaw");
        expectFailure(AssetdException.CLOSED, unanswered);
        expectFailure(AssetdException.CLOSED, assets.call("PING"));
        expect(3, hardness(assets.get("Block:Stone")));
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("assetd")) {
                thread.join();
            }
        }
        expect(1, stage.ask("command", "CLIENT", "LIST").asString("").strip().split("\n").length);
    }
}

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
import static assetd.Stage.until;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;

/** What only a mirror does. Its prefix is "game/". */
final class MirrorStories {
    private MirrorStories() {
    }

    static void allButLookupsIsRefused(Stage stage) {
        Assetd assets = stage.connect();
        expect(3, fetchHardness(assets, "Block:Stone"));
        expectFailure(AssetdException.MIRROR, assets.packs().create("mine"));
        expectFailure(AssetdException.MIRROR, assets.call("SET", "game/block:stone", "{}"));
        expectFailure(AssetdException.MIRROR, assets.world("main").load("Scene:Village"));
        expectFailure(AssetdException.MIRROR, assets.media().load("note.txt").loaded());
        expectFailure(AssetdException.MIRROR, assets.media().file("note.txt"));
        expectFailure(AssetdException.MIRROR, assets.find("Block", "@.Hardness"));
        LiveView.open(stage.options(), "Block", json -> json);
        stage.awaitError(AssetdException.MIRROR);
    }

    static void messagesOfOthersAreIgnored(Stage stage) {
        BlockingQueue<Change> changes = changesOf(stage.connect());
        stage.ask("mirror", "PUBLISH", "assets", "not JSON");
        stage.ask("mirror", "PUBLISH", "assets", json("{'cursor': 'a-1', 'prefix': 'other/'}").toString());
        stage.edit("Slate", 1);
        expect(List.of("Block:Slate"), next(changes).loaded());
    }

    static void anEmptyMirrorLeavesTheCacheAlone(Stage stage) {
        Assetd assets = stage.connect(stage.options().timeout(Duration.ofMillis(300)));
        IndexTable blocks = await(assets.table("Block").ready());
        assets.get("Block:Granite");
        stage.edit("Stone", 4);
        until(assets, () -> block(4).equals(assets.get("Block:Granite")));
        stage.ask("kill");
        stage.ask("mirror", "FLUSHALL");
        expectFailure(AssetdException.OFFLINE, assets.fetch("Block:Stone"));
        expect(List.of(4, 4), List.of(hardness(assets.get("Block:Granite")), hardness(blocks.get(2))));

        stage.ask("write", "base/Server/Blocks/Stone.json", block(5));
        stage.ask("start");
        until(assets, () -> hardness(assets.get("Block:Granite")) == 5 && hardness(blocks.get(2)) == 5);
    }

    static void aReplicaThatTakesANewCopyIsReadAgain(Stage stage) {
        Assetd assets = stage.connect();
        IndexTable blocks = await(assets.table("Block").ready());
        fetchHardness(assets, "Block:Granite");
        BlockingQueue<Change> changes = changesOf(assets);
        stage.ask("detach_replica");
        stage.edit("Stone", 5);
        stage.ask("attach_replica");
        expect(true, next(changes).isResync());
        expect(List.of(5, 5), List.of(hardness(assets.get("Block:Granite")), hardness(blocks.get(2))));
    }

    static void aMissedChangeShowsInTheCursor(Stage stage) {
        Assetd assets = stage.connect();
        IndexTable blocks = await(assets.table("Block").ready());
        BlockingQueue<Change> changes = changesOf(assets);
        stage.ask("cut");
        awaitConnection(assets, false);
        stage.edit("Slate", 1);
        stage.ask("await_replica");
        stage.ask("mend");
        expect(true, next(changes).isResync());
        expect(block(1), blocks.get(5));
    }
}

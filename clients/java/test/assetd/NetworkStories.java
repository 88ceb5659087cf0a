package assetd;

import static assetd.Stage.await;
import static assetd.Stage.awaitConnection;
import static assetd.Stage.block;
import static assetd.Stage.changesOf;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.expectRejected;
import static assetd.Stage.fetchHardness;
import static assetd.Stage.next;

import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;

/** Over TCP. The daemon has the token "secret", and "narrow" is confined to blocks and files. */
final class NetworkStories {
    private NetworkStories() {
    }

    static void missedChangesAreToldOnceAndInOrder(Stage stage) {
        Assetd assets = stage.connect(stage.options().token("secret"));
        await(assets.packs().fill("mine", Map.of("Block:Mine", block(1))));
        fetchHardness(assets, "Block:Mine");
        BlockingQueue<Change> changes = changesOf(assets);
        stage.ask("cut");
        awaitConnection(assets, false);
        stage.edit("Slate", 1);
        stage.ask("command", "ASSET.PUT", "mine", "Block:Mine", block(2).toString());
        stage.ask("mend");

        expect(List.of("Block:Slate"), next(changes).loaded());
        expect(List.of("Block:Mine"), next(changes).loaded());
        // The daemon has not restarted, so a replay must not undo another client's write.
        expect(block(2), assets.get("Block:Mine"));
        stage.ask("remove", "Slate");
        expect(List.of("Block:Slate"), next(changes).removed());
    }

    static void aTokenOpensWritesOverTcp(Stage stage) {
        expectFailure("NOAUTH", stage.connect().packs().create("mine"));
        Assetd refused = Assetd.connect(stage.options().token("wrong"));
        stage.awaitError("WRONGPASS");
        expect(false, refused.isConnected());
        await(stage.connect(stage.options().token("secret")).packs().create("mine"));
        Assetd byUrl = stage.connect(new Options("redis://:secret@127.0.0.1:" + stage.ask("port") + "/0"));
        await(byUrl.packs().put("mine", "Block:Stone", block(9)));
        expect(9, fetchHardness(byUrl, "Block:Granite"));
    }

    static void aConfinedTokenFollowsTheStoresThatItNames(Stage stage) {
        Assetd unnamed = Assetd.connect(stage.options().token("narrow"));
        expect(true, stage.awaitError("NOPERM").getMessage().contains("Options.stores"));
        unnamed.close();

        Assetd assets = stage.connect(stage.options().token("narrow").stores("Block"));
        IndexTable blocks = await(assets.table("Block").ready());
        expectRejected(() -> assets.table("Item"));
        expectFailure("NOPERM", assets.fetch("Item:Door"));
        BlockingQueue<Change> changes = changesOf(assets);
        stage.edit("Slate", 1);
        expect(List.of("Block:Slate"), next(changes).loaded());
        expect(block(1), blocks.get(5));

        stage.kill(assets);
        stage.ask("write", "base/Server/Blocks/Slate.json", block(2));
        stage.ask("write", "base/Common/note.txt", "note");
        stage.start(assets);
        expect(true, next(changes).isResync());
        expect(block(2), blocks.get(5));
        expect(4, await(assets.media().load("note.txt").loaded()).get("size").asInt(0));
    }
}

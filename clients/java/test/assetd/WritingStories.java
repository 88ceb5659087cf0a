package assetd;

import static assetd.Stage.await;
import static assetd.Stage.block;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.expectRejected;
import static assetd.Stage.fetchHardness;
import static assetd.Stage.hardness;
import static assetd.Stage.json;
import static assetd.Stage.until;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Writes, registrations and generators. */
final class WritingStories {
    private WritingStories() {
    }

    static void aWriteIsSeenByOwnLookupsWhenItCompletes(Stage stage) {
        Assetd assets = stage.connect();
        IndexTable blocks = await(assets.table("Block").ready());
        fetchHardness(assets, "Block:Granite");
        await(assets.packs().create("mine"));
        for (int hardness = 10; hardness < 60; hardness++) {
            await(assets.packs().put("mine", "Block:Stone", block(hardness)));
            expect(hardness, hardness(assets.get("Block:Granite")));
            expect(hardness, hardness(blocks.get(2)));
        }
        expectFailure("CONFLICT", assets.packs().put("mine", "Block:Stone", block(1), "IFVERSION", "0"));
        expectFailure("INVALID", assets.packs().put("mine", "Block:Orphan", json("{'Parent': 'Nobody'}")));
        await(assets.packs().delete("mine", "Block:Stone"));
        expect(3, hardness(assets.get("Block:Granite")));

        expect(List.of("Block:Granite"), await(assets.call("KEYS", "Block:G*")).texts());
        expect(true, await(assets.call("GET", "Block:Nothing")).isNil());
        byte[] large = new byte[3 << 20];
        new Random(1).nextBytes(large);
        expect(true, Arrays.equals(large, await(assets.call("ECHO", large)).bytes()));
        expectRejected(() -> assets.call("multi"));
    }

    static void registrationsAreReplayedBeforeTheCacheIsRead(Stage stage) {
        stage.ask("write", "extra/folder/manifest.json", json("{'Group': 'T', 'Name': 'Kept'}"));
        stage.ask("write", "extra/folder/Server/Spells/Fire.json", block(1));
        stage.ask("write", "extra/other/manifest.json", json("{'Group': 'T', 'Name': 'Dropped'}"));
        Assetd assets = stage.connect();
        Packs packs = assets.packs();
        expectFailure("ERR", assets.fetch("Spell:Fire"));
        packs.create("low");
        packs.registerStore("Spell", json("{'path': 'Spells'}"));
        packs.add("extra/folder");
        packs.add("extra/other");
        packs.remove("T:Dropped");
        packs.fill("high", Map.of("Spell:Ember", json("{'Parent': 'Fire'}"), "Spell:Gone", block(1)));
        packs.put("low", "Spell:Spark", json("{'Parent': 'Ember'}"));
        packs.put("high", "Spell:Glow", json("{'Parent': 'Spark'}"));
        packs.generate("Block", "slabs", WritingStories::slabOf);
        await(packs.delete("high", "spell:gone"));
        expect(block(1), assets.get("Spell:Fire"));
        expect(List.of(1, 6), List.of(fetchHardness(assets, "Spell:Glow"), fetchHardness(assets, "Block:Stone_Slab")));
        Json before = stage.ask("values");
        expect(json("['base', 'T:Kept', 'low', 'high', 'slabs']"), stage.ask("packs"));

        stage.kill(assets);
        stage.ask("start");
        for (; !assets.isConnected(); Thread.yield()) {
            expect(block(1), assets.get("Spell:Glow"));
            expect(block(6), assets.get("Block:Stone_Slab"));
        }
        expect(before, stage.ask("values"));
        expect(json("['base', 'T:Kept', 'low', 'high', 'slabs']"), stage.ask("packs"));
        stage.edit("Stone", 5);
        until(assets, () -> hardness(assets.get("Block:Stone_Slab")) == 10);
    }

    static void anAssetThatCannotBeRestoredWaitsAlone(Stage stage) {
        Assetd assets = stage.connect();
        await(assets.packs().fill("mine", Map.of("Block:Free", block(1), "Block:Road", json("{'Parent': 'Straße'}"))));
        fetchHardness(assets, "Block:Road");
        stage.kill(assets);
        stage.ask("delete", "base/Server/Blocks/Straße.json");
        stage.start(assets);
        stage.awaitError("INVALID");
        expect(1, fetchHardness(assets, "Block:Free"));
        expect(null, assets.get("Block:Road"));
        stage.edit("Straße", 2);
        until(assets, () -> block(2).equals(assets.get("Block:Road")));
    }

    static void aBlockedWriteHoldsUpNoLookupAndNoMedia(Stage stage) {
        Assetd assets = stage.connect();
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Void> mayAnswer = new CompletableFuture<>();
        await(assets.packs().generate("Block", "slabs", (key, value) -> {
            if (key.equals("Slow")) {
                asked.complete(null);
                mayAnswer.join();
            }
            return slabOf(key, value);
        }));
        stage.ask("write", "base/Server/Blocks/Slow.json", block(4));
        CompletableFuture<Reply> reload = assets.call("RELOAD");
        await(asked);
        expect(3, fetchHardness(assets, "Block:Stone"));
        await(assets.media().store("note.txt", new byte[] {1}).loaded());
        expect(false, reload.isDone());
        mayAnswer.complete(null);
        await(reload);
        expect(8, fetchHardness(assets, "Block:Slow_Slab"));
    }

    static void aGeneratorSurvivesItsMistakesUntilItIsClosed(Stage stage) {
        Assetd assets = stage.connect();
        expectFailure("ERR", assets.packs().generate("Nothing", "none", WritingStories::slabOf));
        Registration slabs = await(assets.packs().generate("Block", "slabs", (key, value) -> switch (key) {
            case "Granite" -> throw new IllegalStateException();
            case "Odd" -> Map.of("Nothing:Odd", value);
            default -> slabOf(key, value);
        }));
        stage.awaitError(AssetdException.CALLBACK);
        stage.edit("Odd", 1);
        stage.awaitError("INVALID");
        stage.edit("Stone", 4);
        expect(8, fetchHardness(assets, "Block:Stone_Slab"));
        slabs.close();
        await(assets.packs().remove("slabs"));
        expect(null, assets.get("Block:Stone_Slab"));
        stage.kill(assets);
        stage.start(assets);
        expect(json("['base']"), stage.ask("packs"));
    }

    private static Map<String, Json> slabOf(String key, Json value) {
        return Map.of("Block:" + key + "_Slab", block(2 * hardness(value)));
    }
}

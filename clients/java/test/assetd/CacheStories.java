package assetd;

import static assetd.Stage.await;
import static assetd.Stage.block;
import static assetd.Stage.changesOf;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.expectRejected;
import static assetd.Stage.fetchHardness;
import static assetd.Stage.hardness;
import static assetd.Stage.json;
import static assetd.Stage.next;
import static assetd.Stage.until;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;

/** Lookups and tables. They hold for a mirror as they do for the daemon. */
final class CacheStories {
    private CacheStories() {
    }

    static void valuesTagsAndMissesFollowEdits(Stage stage) {
        Assetd assets = stage.connect();
        expect(null, assets.get("Block:Stone"));
        await(assets.sync());
        expect(3, hardness(assets.get("Block:Stone")));
        expect(3, fetchHardness(assets, "BLOCK:granite"));
        expect(7, fetchHardness(assets, "Block:STRASSE"));
        expect(3, fetchHardness(assets, "Block#3"));
        expect(Optional.empty(), await(assets.fetch("Block:Slate")));
        expect(List.of("Granite", "Stone"), List.copyOf(await(assets.fetchTagged("block@Type=Rock"))));
        expect(6, assets.cachedCount());

        stage.ask("edit", "Slate", json("{'Hardness': 1, 'Tags': {'Type': ['Rock']}}"));
        stage.edit("Stone", 5);
        stage.edit("Straße", 8);
        until(assets, () -> hardness(assets.get("Block:STRASSE")) == 8);
        await(assets.sync());
        expect(List.of(5, 5, 5, 1), List.of("Block:Stone", "BLOCK:granite", "Block#3", "Block:Slate").stream()
                .map(address -> hardness(assets.get(address))).toList());
        expect(Set.of("Slate"), assets.tagged("block@Type=Rock"));

        stage.ask("remove", "Slate");
        until(assets, () -> assets.get("Block:Slate") == null);
        expectRejected(() -> assets.get("Stone"));
        expectRejected(() -> assets.fetchTagged("Block:Stone"));
    }

    static void tablesFollowEditsNewKeysAndRemovals(Stage stage) {
        Assetd assets = stage.connect();
        IndexTable blocks = await(assets.table("Block").ready());
        expect(blocks, assets.table("block"));
        expect(List.of("Empty", "Unknown", "Granite", "Stone", "Straße"),
                IntStream.range(0, blocks.size()).mapToObj(blocks::keyOf).toList());
        expect(List.of(4, -1), List.of(blocks.indexOf("STRASSE"), blocks.indexOf("Slate")));
        expect(Arrays.asList(null, null), Arrays.asList(blocks.get(-1), blocks.get(5)));

        stage.edit("Stone", 5);
        until(assets, () -> hardness(blocks.get(2)) == 5);
        stage.edit("Slate", 1);
        until(assets, () -> blocks.size() == 6);
        expect(block(1), blocks.get(blocks.indexOf("Slate")));
        stage.ask("remove", "Slate");
        until(assets, () -> blocks.isPlaceholder(5));
        expect(json("{'Solid': true}"), blocks.get(5));
        stage.edit("Unknown", 9);
        until(assets, () -> hardness(blocks.get(5)) == 9);
        stage.edit("Slate", 2);
        until(assets, () -> !blocks.isPlaceholder(5));
        expect(block(2), blocks.get(5));
        expectFailure("ERR", assets.table("Nothing").ready());
    }

    static void aCommitTooLargeForAMessageStillReachesTheTable(Stage stage) {
        Assetd assets = stage.connect();
        IndexTable blocks = await(assets.table("Block").ready());
        BlockingQueue<Change> changes = changesOf(assets);
        List<String> fill = new ArrayList<>(List.of("command", "PACK.FILL", "many", "Block:Stone", "{}"));
        IntStream.range(0, 1000).forEach(i -> fill.addAll(List.of("Block:Many_" + i, block(i).toString())));
        stage.ask(fill.toArray());
        expect(true, next(changes).isResync());
        expect(json("{}"), blocks.get(blocks.indexOf("Stone")));
        IntStream.range(0, 1000).forEach(i -> expect(block(i), blocks.get(blocks.indexOf("Many_" + i))));
    }

    static void listenersSeeFreshValuesAndStallNothing(Stage stage) {
        Assetd assets = stage.connect();
        IndexTable blocks = await(assets.table("Block").ready());
        fetchHardness(assets, "Block:Granite");
        assets.onChange(change -> new CompletableFuture<Void>().join());
        assets.onChange(change -> {
            throw new IllegalStateException("a bug in a plugin");
        });
        BlockingQueue<List<Object>> seen = new LinkedBlockingQueue<>();
        assets.onChange("block", change -> seen.add(List.of(Set.copyOf(change.loaded()),
                hardness(assets.get("Block:Granite")), hardness(blocks.get(2)))));
        BlockingQueue<Change> sounds = new LinkedBlockingQueue<>();
        assets.onChange("Sound", sounds::add);

        for (int hardness = 10; hardness < 20; hardness++) {
            stage.edit("Stone", hardness);
            expect(List.of(Set.of("Block:Granite", "Block:Stone"), hardness, hardness), next(seen));
        }
        expect("a bug in a plugin", stage.awaitError(AssetdException.CALLBACK).getCause().getMessage());
        expect(0, sounds.size());
    }

    static void aListenerGetsWhatIsNewAndAMissIsNoAbsence(Stage stage) {
        Assetd assets = stage.connect();
        await(assets.sync());
        BlockingQueue<List<Object>> seen = new LinkedBlockingQueue<>();
        assets.onChange("Block", change -> seen.add(Arrays.asList(assets.get("Block:New"),
                assets.isAbsent("Block:New"))));
        stage.edit("New", 4);
        expect(List.of(block(4), false), next(seen));
        stage.ask("remove", "New");
        expect(Arrays.asList(null, true), next(seen));

        expect(List.of(false, false), List.of(assets.isAbsent("Block:Stone"), assets.isAbsent("Block:Never")));
        await(assets.sync());
        expect(List.of(false, true), List.of(assets.isAbsent("Block:Stone"), assets.isAbsent("Block:Never")));
    }

    /** First reads and re-reads race with commits, while a tick watches for a gap or a step back. */
    static void racingEditsLeaveNoGapAndNothingStale(Stage stage) {
        Assetd assets = stage.connect();
        fetchHardness(assets, "Block:Granite");
        int last = 100;
        CompletableFuture<Json> edits = CompletableFuture.supplyAsync(() -> stage.ask("count_up", "Stone", last));
        List<String> spellings = IntStream.range(0, 1 << 7).mapToObj(CacheStories::spellGranite).toList();
        for (int seen = 0; !edits.isDone(); Thread.yield()) {
            int now = hardness(assets.get("Block:Granite"));
            expect(true, now >= seen);
            seen = now;
            assets.get(spellings.get(now));
        }
        until(assets, () -> hardness(assets.get("Block:Granite")) == last);
        await(assets.sync());
        spellings.forEach(spelling -> expect(last, fetchHardness(assets, spelling)));
    }

    static void theCacheIsBoundedAndKeepsWhatIsUsed(Stage stage) {
        Assetd assets = stage.connect(stage.options().cacheSize(10));
        fetchHardness(assets, "Block:Stone");
        for (int i = 0; i < 100; i++) {
            expect(3, hardness(assets.get("Block:Stone")));
            expect(Optional.empty(), await(assets.fetch("Block:Missing_" + i)));
        }
        IntStream.range(0, 100).mapToObj(i -> assets.fetch("Block:Burst_" + i)).toList()
                .forEach(fetch -> expect(Optional.empty(), await(fetch)));
        await(assets.sync());
        expect(10, assets.cachedCount());
        fetchHardness(assets, "Block:Stone");
        stage.edit("Stone", 5);
        until(assets, () -> hardness(assets.get("Block:Stone")) == 5);
    }

    private static String spellGranite(int capitals) {
        StringBuilder spelling = new StringBuilder("Block:");
        for (int at = 0; at < "granite".length(); at++) {
            spelling.append(((capitals >> at & 1) == 0 ? "granite" : "GRANITE").charAt(at));
        }
        return spelling.toString();
    }
}

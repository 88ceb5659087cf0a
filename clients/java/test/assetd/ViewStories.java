package assetd;

import static assetd.Stage.await;
import static assetd.Stage.block;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.hardness;
import static assetd.Stage.json;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A live view of a daemon, through a cable that can be cut. */
final class ViewStories {
    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final List<String> BLOCKS = List.of("Empty", "Granite", "Stone", "Straße", "Unknown");
    static final List<String> NONE = List.of();

    private ViewStories() {
    }

    static void aTickNamesTheNetChange(Stage stage) {
        LiveView<Json> view = LiveView.open(stage.options(), "bLOCK", json -> json);
        expect(true, view.awaitContent(PATIENCE));
        expect(List.of(false, false), List.of(view.content().exists(), view.isConnected()));
        expect(new ViewChanges(BLOCKS, NONE, NONE, NONE), view.tick());
        expect(List.of(true, 5, 7), List.of(view.isConnected(), view.content().size(), hardness(view.get("STRASSE"))));
        expect(true, view.tick().isEmpty());

        ViewContent<Json> before = view.content();
        for (Object[] step : new Object[][] {{"edit", "Ice", block(1)}, {"edit", "Straße", block(8)},
            {"remove", "Ice"}, {"edit", "Straße", block(7)}, {"remove", "Granite"}, {"edit", "\uFB01re", block(2)},
            {"edit", "\uD83E\uDDF1", block(2)}, {"rename", "Stone", "STONE"}}) {
            stage.ask(step);
            awaitLatest(stage, view);
        }
        expect(before, view.content());
        expect(new ViewChanges(List.of("\uFB01re", "\uD83E\uDDF1"), List.of("STONE"), List.of("Granite"), NONE),
                view.tick());
        expect(stage.ask("store", "Block"), Json.of(values(view)));
        expect(BLOCKS, before.keys());

        stage.ask("write", "base/Server/Sounds/Step.json", block(1));
        stage.ask("command", "RELOAD");
        expect(true, catchUp(stage, view).isEmpty());
        expect(stage.ask("cursor").asString(""), view.content().cursor().orElseThrow());
        view.close();
        expect(List.of(false, 3), List.of(view.isConnected(), hardness(view.get("stone"))));
    }

    static void aRefusedValueIsReportedAndLeftOut(Stage stage) {
        List<String> threads = new CopyOnWriteArrayList<>();
        LiveView<Long> view = open(stage, json -> {
            threads.add(Thread.currentThread().getName());
            return json.has("Solid") ? null : Decoding.member(json, "Hardness", Decoding::integer, "0");
        });
        expect(List.of("Unknown"), view.tick().refused());
        expect(true, stage.awaitError(AssetdException.REFUSED).getMessage().contains("the decoder gave null"));

        stage.ask("edit", "Straße", json("{'Hardness': 'high'}"));
        expect(new ViewChanges(NONE, NONE, List.of("Straße"), List.of("Straße")), catchUp(stage, view));
        expect("REFUSED Block:Straße: Hardness must be an integer, not \"high\"",
                stage.awaitError(AssetdException.REFUSED).getMessage());
        expect(List.of("Straße", "Unknown"), List.copyOf(view.content().refused().keySet()));
        expect(List.of(true, 3), List.of(view.isConnected(), view.content().size()));
        expect(null, view.get("Straße"));

        stage.ask("edit", "Straße", json("{'Hardness': 12.0}"));
        expect(new ViewChanges(List.of("Straße"), NONE, NONE, NONE), catchUp(stage, view));
        expect(12L, view.get("Straße"));
        expect(List.of(7, List.of("assetd-view")), List.of(threads.size(), threads.stream().distinct().toList()));
    }

    static void aStuckDecoderHoldsUpNoTick(Stage stage) {
        CompletableFuture<Void> isStuck = new CompletableFuture<>();
        CompletableFuture<Void> mayGoOn = new CompletableFuture<>();
        LiveView<Json> view = open(stage, json -> {
            if (hardness(json) == 9 && json.has("Last")) {
                isStuck.complete(null);
                mayGoOn.join();
            }
            return json;
        });
        view.tick();
        stage.ask("write", "base/Server/Blocks/Straße.json", json("{'Parent': 'Stone', 'Last': true}"));
        stage.edit("Stone", 9);
        await(isStuck);
        expect(List.of(true, 3), List.of(view.tick().isEmpty(), hardness(view.get("Granite"))));
        mayGoOn.complete(null);
        expect(List.of("Granite", "Stone", "Straße"), catchUp(stage, view).changed());
    }

    static void itCatchesUpAfterEachKindOfOutage(Stage stage) {
        LiveView<Json> view =
                LiveView.open(stage.options().heartbeat(Duration.ofMillis(100)), "Block", json -> json);
        catchUp(stage, view);
        int hardness = 10;
        for (List<String> outage : List.of(List.of("cut", "mend"), List.of("freeze", "thaw"),
                List.of("kill", "start"))) {
            stage.ask(outage.get(0));
            Stage.poll(() -> !view.isConnected() && view.lastError().filter(AssetdException::isLost).isPresent());
            stage.ask("write", "base/Server/Blocks/Straße.json", block(++hardness));
            stage.ask(outage.get(1));
            stage.ask("command", "RELOAD");
            awaitLatest(stage, view);
            expect(false, view.isConnected());
            expect(new ViewChanges(NONE, List.of("Straße"), NONE, NONE), view.tick());
            // So short a heartbeat may take a busy machine for another outage.
            Stage.poll(() -> view.tick().isEmpty() && view.isConnected() && view.lastError().isEmpty());
        }
    }

    static void manyPagesAndAResyncGiveOnlyRealDifferences(Stage stage) {
        stage.ask("fill", 300, 0);
        LiveView<Json> view = open(stage, json -> json);
        expect(305, view.tick().added().size());
        // Too many keys for one message.
        stage.ask("fill", 700, 1);
        ViewChanges changes = catchUp(stage, view);
        expect(List.of(400, List.of("Filler_0"), NONE),
                List.of(changes.added().size(), changes.changed(), changes.removed()));
        expect(stage.ask("store", "Block"), Json.of(values(view)));
    }

    static void anUnknownStoreIsNoEmptyOne(Stage stage) {
        LiveView<Json> view = LiveView.open(stage.options(), "Extra", json -> json);
        stage.awaitError(AssetdException.NOSTORE);
        expect(List.of(true, false), List.of(view.tick().isEmpty(), view.awaitContent(Duration.ofMillis(1))));
        for (List<String> keys : List.of(NONE, List.of("One"))) {
            keys.forEach(key -> stage.ask("write", "base/Server/Extras/" + key + ".json", block(1)));
            stage.ask("command", "STORE.REGISTER", "Extra", "{path: Extras}");
            expect(keys, catchUp(stage, view).added());
            expect(List.of(true, Optional.empty()), List.of(view.content().exists(), view.lastError()));

            stage.ask("command", "STORE.UNREGISTER", "Extra");
            Stage.poll(() -> !view.awaitContent(Duration.ZERO));
            expect(keys, view.tick().removed());
            expect(List.of(false, false, AssetdException.NOSTORE),
                    List.of(view.content().exists(), view.isConnected(), view.lastError().orElseThrow().code()));
        }
    }

    static void aTokenReadsOnlyItsStores(Stage stage) {
        LiveView.open(stage.options().token("wrong"), "Block", json -> json);
        stage.awaitError("WRONGPASS");
        LiveView.open(stage.options().token("narrow"), "Item", json -> json);
        stage.awaitError("NOPERM");
        LiveView<Json> view = LiveView.open(stage.options().token("narrow"), "Block", json -> json);
        catchUp(stage, view);
        stage.edit("Ice", 1);
        expect(List.of("Ice"), catchUp(stage, view).added());
    }

    static void anOlderDaemonIsNamed(Stage stage) {
        LiveView<Json> view = LiveView.open(stage.ask("meddle", "STORE.VALUES", "STORE.VALVES").asString(""), "Block");
        Stage.poll(() -> view.lastError().isPresent());
        expect(AssetdException.UNSUPPORTED, view.lastError().orElseThrow().code());
    }

    static void findGivesSortedKeys(Stage stage) {
        Assetd assets = stage.connect();
        expect(List.of("Granite", "Stone"), await(assets.find("Block", "@.Hardness < 5")));
        expectFailure("ERR", assets.find("Block", "@.Hardness <"));
    }

    static <T> LiveView<T> open(Stage stage, Function<Json, T> decoder) {
        LiveView<T> view = LiveView.open(stage.options(), "Block", decoder);
        expect(true, view.awaitConnection(PATIENCE));
        return view;
    }

    /** One tick, once the view has read all that is committed. */
    static ViewChanges catchUp(Stage stage, LiveView<?> view) {
        awaitLatest(stage, view);
        return view.tick();
    }

    static Map<String, Json> values(LiveView<Json> view) {
        Map<String, Json> values = new HashMap<>();
        view.content().forEach(values::put);
        return values;
    }

    private static void awaitLatest(Stage stage, LiveView<?> view) {
        Optional<String> cursor = Optional.of(stage.ask("cursor").asString(""));
        expect(true, view.await(content -> content.isFollowed() && content.cursor().equals(cursor), PATIENCE));
    }
}

package assetd;

import static assetd.Stage.block;
import static assetd.Stage.expect;
import static assetd.Stage.hardness;
import static assetd.Stage.json;
import static assetd.ViewStories.BLOCKS;
import static assetd.ViewStories.NONE;
import static assetd.ViewStories.PATIENCE;
import static assetd.ViewStories.catchUp;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A live view that starts without the daemon. */
final class ViewFileStories {
    private static final Path KEPT = Path.of("kept.json");
    private static final Path BUILT = Path.of("built");

    private ViewFileStories() {
    }

    static void itStartsFromWhatItKept(Stage stage) throws IOException {
        LiveView<Json> first = open(stage, ViewFiles.keptIn(KEPT));
        catchUp(stage, first);
        Stage.poll(() -> Files.exists(KEPT));
        stage.edit("Ice", 1);
        catchUp(stage, first);
        first.close();
        expect(Optional.empty(), first.fileError());
        expect(Json.of(Map.of("assetd_view", 1, "store", "Block", "cursor", stage.ask("cursor"), "values",
                stage.ask("store", "Block"))), Json.parse(Files.readString(KEPT)));

        stage.ask("export", BUILT.toString());
        stage.ask("kill");
        LiveView<Json> view = open(stage, ViewFiles.keptIn(KEPT).orSnapshot(BUILT));
        expect(6, view.tick().added().size());
        expect(List.of(ViewContent.Origin.KEPT_FILE, first.content().cursor(), false),
                List.of(view.content().origin(), view.content().cursor(), view.isConnected()));

        stage.ask("delete", "base/Server/Blocks/Ice.json");
        stage.ask("write", "base/Server/Blocks/Straße.json", block(8));
        stage.ask("start");
        expect(new ViewChanges(NONE, List.of("Straße"), List.of("Ice"), NONE), catchUp(stage, view));
        expect(ViewContent.Origin.DAEMON, view.content().origin());
    }

    static void itStartsFromASnapshot(Stage stage) {
        stage.ask("export", BUILT.toString());
        stage.edit("Ice", 1);
        stage.ask("cut");
        LiveView<Json> view = open(stage, ViewFiles.keptIn(KEPT).orSnapshot(BUILT));
        expect(BLOCKS, view.tick().added());
        expect(List.of(ViewContent.Origin.SNAPSHOT, Optional.empty(), Optional.empty(), 3), List.of(
                view.content().origin(), view.content().cursor(), view.fileError(), hardness(view.get("granite"))));
        LiveView.open(stage.options(), "Blok", json -> json, ViewFiles.fromSnapshot(BUILT));
        expect(true, stage.awaitError(AssetdException.DAMAGED).getMessage().contains("there is no store \"Blok\""));
        stage.ask("mend");
        expect(new ViewChanges(List.of("Ice"), NONE, NONE, NONE), catchUp(stage, view));
    }

    static void theFileOfAnotherClientIsReadButNotTrusted(Stage stage) {
        stage.ask("cut");
        stage.ask("write", KEPT.toString(), stage.ask("sample"));
        try (LiveView<Json> view = open(stage, ViewFiles.keptIn(KEPT))) {
            expect(List.of("Stone", "Straße"), view.tick().added());
        }
        // Python writes it with spaces and escapes. The cursor is the present one, and one value is wrong.
        stage.ask("write", KEPT.toString(), json("{'assetd_view': 1, 'store': 'BLOCK', 'later': [{}]}")
                .with("cursor", stage.ask("cursor"))
                .with("values", stage.ask("store", "Block").with("Stone", block(0))));
        LiveView<Json> view = open(stage, ViewFiles.keptIn(KEPT));
        expect(BLOCKS, view.tick().added());
        stage.ask("mend");
        expect(new ViewChanges(NONE, List.of("Stone"), NONE, NONE), catchUp(stage, view));
    }

    static void aBadFileIsReportedAndNotUsed(Stage stage) throws IOException {
        stage.ask("cut");
        String good = "{'assetd_view':1,'store':'Block','cursor':null,'values':{'A':{'B':['}\\'']},'C':{}}}"
                .replace('\'', '"');
        for (int length = 0; length < good.length(); length += 7) {
            expectRefused(stage, good.substring(0, length), "not JSON");
        }
        expectRefused(stage, good.replace(":1", ":2"), "later format 2");
        expectRefused(stage, good.replace("Block", "Item"), "a view of \"Item\"");
        expectRefused(stage, good.replace("{}", "{]"), "not JSON");
        expectRefused(stage, good.replace("values", "valves"), "no values");
        expectRefused(stage, good.replace("{}", "null"), "\"C\" is not an object");
        expectRefused(stage, good.replace("null", "7"), "its cursor");
        expectRefused(stage, "{}", "not a kept view");
        expectRefused(stage, good.replace("A", "\u00FF"), "cannot read");
        Files.writeString(KEPT, good);
        expect(List.of("A", "C"), open(stage, ViewFiles.keptIn(KEPT)).tick().added());
    }

    static void aFailureToKeepIsReported(Stage stage) throws IOException {
        Path file = Path.of("absent/kept.json");
        LiveView<Json> view = open(stage, ViewFiles.keptIn(file));
        stage.awaitError(AssetdException.UNKEPT);
        expect(BLOCKS, view.tick().added());
        expect(AssetdException.UNKEPT, view.fileError().orElseThrow().code());
        Files.createDirectory(file.getParent());
        view.close();
        expect(List.of(Optional.empty(), List.of("kept.json")),
                List.of(view.fileError(), List.of(file.getParent().toFile().list())));

        stage.edit("Ice", 1);
        LiveView<Json> next = open(stage, ViewFiles.keptIn(file));
        catchUp(stage, next);
        Stage.poll(() -> stage.ask("read", file.toString()).asString("").contains("Ice"));
        Files.move(file.getParent(), Path.of("gone"));
        stage.edit("Ice", 2);
        catchUp(stage, next);
        next.close();
        stage.awaitError(AssetdException.UNKEPT);
    }

    private static LiveView<Json> open(Stage stage, ViewFiles files) {
        LiveView<Json> view = LiveView.open(stage.options(), "Block", json -> json, files);
        expect(true, view.awaitContent(PATIENCE));
        return view;
    }

    private static void expectRefused(Stage stage, String text, String reason) throws IOException {
        Files.writeString(KEPT, text, StandardCharsets.ISO_8859_1);
        try (LiveView<Json> view = LiveView.open(stage.options(), "Block", json -> json, ViewFiles.keptIn(KEPT))) {
            AssetdException error = stage.awaitError(AssetdException.DAMAGED);
            expect(List.of(true, Optional.of(error)), List.of(error.getMessage().contains(reason), view.fileError()));
            view.tick();
            expect(false, view.content().exists());
        }
    }
}

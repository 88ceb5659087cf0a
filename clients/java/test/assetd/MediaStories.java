package assetd;

import static assetd.Stage.await;
import static assetd.Stage.expect;
import static assetd.Stage.expectFailure;
import static assetd.Stage.expectRejected;
import static assetd.Stage.next;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Handles and batches. */
final class MediaStories {
    private MediaStories() {
    }

    static void aHandleFollowsItsFileAndIsLoadedAgain(Stage stage) {
        Assetd assets = stage.connect();
        Handle note = assets.media().load("note.txt");
        expectFailure(AssetdException.FAILED, note.loaded());
        BlockingQueue<Json> infos = new LinkedBlockingQueue<>();
        note.onChange(infos::add);
        for (String text : List.of("first", "the second")) {
            stage.ask("write", "base/Common/note.txt", text);
            stage.ask("command", "RELOAD");
            next(infos, info -> info.get("size").asInt(0) == text.length());
            expect(text, textOf(await(note.read())));
        }
        Handle stored = assets.media().store("made.txt", "made here".getBytes(StandardCharsets.UTF_8));
        await(stored.loaded());

        stage.kill(assets);
        expect(List.of(true, 0L), List.of(note.isLoaded(), note.id()));
        stage.start(assets);
        expect("second", textOf(await(note.read(4, 6))));
        expect("made here", textOf(await(stored.read())));
        expect("the second", textOf(await(assets.media().file("note.txt")).orElseThrow()));
        expect(Optional.empty(), await(assets.media().file("nothing.txt")));
    }

    static void aBatchReportsProgressAndClosingLetsGo(Stage stage) {
        List<String> paths = List.of("a.txt", "b.txt", "c.txt");
        paths.subList(0, 2).forEach(path -> stage.ask("write", "base/Common/" + path, path));
        stage.ask("command", "RELOAD");
        Assetd assets = stage.connect();
        Batch batch = assets.media().batch(paths);
        await(batch.loaded());
        expect(List.of(1.0, Set.of("c.txt")), List.of(batch.progress(), batch.failures().keySet()));

        BlockingQueue<Json> infos = new LinkedBlockingQueue<>();
        batch.onChange(infos::add);
        stage.kill(assets);
        stage.ask("write", "base/Common/c.txt", "c");
        stage.start(assets);
        next(infos, info -> info.get("progress").asDouble(0) == 1 && info.get("failed_count").asInt(1) == 0);

        assets.media().load("b.txt").close();
        Handle kept = assets.media().load("a.txt");
        await(kept.loaded());
        batch.close();
        batch.close();
        expectFailure(AssetdException.CLOSED, batch.loaded());
        // This load is answered behind the releases.
        await(assets.media().load("a.txt").loaded());
        stage.ask("command", "MEDIA.COLLECT");
        expect(1, await(assets.call("MEDIA.STATUS")).json().get("handles").asInt(0));
        expectRejected(() -> assets.media().load("a.txt", "WAIT"));
    }

    private static String textOf(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}

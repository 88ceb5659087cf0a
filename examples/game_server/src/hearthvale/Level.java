package hearthvale;

import assetd.Assetd;
import assetd.Batch;
import assetd.World;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Preloads the village behind a progress bar, and then builds it. */
final class Level {
    private static final String SCENE = "Scene:Village";
    private static final int BAR_WIDTH = 20;

    private record Prefab(String scene, int x, int z) {
    }

    private static final List<Prefab> PREFABS = List.of(
            new Prefab("Scene:House", 12, 4), new Prefab("Scene:House", 12, -6), new Prefab("Scene:Well", 8, 0));

    private final Assetd assets;
    private final Executor gameThread;
    private final Consumer<String> say;
    private final World world;
    /** Never closed, so the media stay loaded, and the client loads them again if the daemon restarts. */
    private final Batch media;
    private double shownProgress;
    private boolean isOpen;

    Level(Assetd assets, Executor gameThread, Consumer<String> say) {
        this.assets = assets;
        this.gameThread = gameThread;
        this.say = say;
        world = assets.world("hearthvale");
        media = assets.media().preload(SCENE);
        say.accept(bar(0));
    }

    boolean isOpen() {
        return isOpen;
    }

    void tick() {
        if (isOpen) {
            return;
        }
        isOpen = media.isLoaded();
        double progress = media.progress();
        if (progress != shownProgress) {
            shownProgress = progress;
            say.accept(bar(progress));
        }
        if (isOpen) {
            media.failures().forEach((path, reason) -> say.accept("playing without " + path + ": " + reason));
            // A world ends with the daemon, so it is built for each connection.
            assets.onConnection(isUp -> {
                if (isUp) {
                    build();
                }
            });
        }
    }

    /** Commands run in the order of their calls, so none has to wait for the one before. */
    private void build() {
        report(world.load(SCENE), "built " + SCENE);
        for (Prefab prefab : PREFABS) {
            report(world.instantiate(prefab.scene(), prefab.x(), 0, prefab.z()),
                    "placed " + prefab.scene() + " at " + prefab.x() + ", " + prefab.z());
        }
    }

    private void report(CompletableFuture<Long> root, String deed) {
        root.whenCompleteAsync((id, failure) -> say.accept(
                failure == null ? deed + " as entity " + id : "not " + deed + ": " + failure.getMessage()), gameThread);
    }

    private static String bar(double progress) {
        int filled = (int) (progress * BAR_WIDTH);
        return "loading " + SCENE + " [" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] "
                + (int) (progress * 100) + "%";
    }
}

package assetd;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A {@link Handle} or a {@link Batch}. It stays loaded until it is closed, and is loaded again after an outage. */
public abstract class Held implements AutoCloseable {
    private final Engine engine;
    private final Holding holding;

    Held(Engine engine, Holding holding) {
        this.engine = engine;
        this.holding = holding;
        engine.callbacks().loop().execute(() -> engine.holdings().add(holding));
    }

    /** The latest that MEDIA.INFO has said. It always has a {@code state}. */
    public final Json info() {
        return holding.info();
    }

    public final boolean isLoaded() {
        return info().get("state").asString("").equals("loaded");
    }

    /** The daemon's number for it, which an outage changes. 0 while it has none. */
    public final long id() {
        return holding.id();
    }

    /** Gives {@link #info()} once it has loaded, however long the daemon is down, or fails with the reason. */
    public final CompletableFuture<Json> loaded() {
        return engine.callbacks().promise(holding::settled);
    }

    /** Hears the latest {@link #info()}, and then each new one: progress, or a file's next revision. */
    public final Registration onChange(Consumer<Json> listener) {
        return holding.listeners().add(listener);
    }

    /** Gives up the reference. It never waits, and may be repeated. */
    @Override
    public final void close() {
        engine.callbacks().loop().execute(() -> engine.holdings().remove(holding));
    }
}

package assetd;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A base, such as {@code asset:Block:Stone}, whose parts are read and written by path. Nothing is cached. */
public final class Reference {
    private final Engine engine;
    private final String base;

    Reference(Engine engine, String base) {
        this.engine = engine;
        this.base = base;
    }

    public String base() {
        return base;
    }

    /** The path is {@code .} for the whole, or steps such as {@code .position[0]}. */
    public CompletableFuture<Json> get(String path) {
        return engine.send(List.of("REF.GET", base, path)).thenApply(Reply::json);
    }

    /** What is there, without the content of an object or an array. */
    public CompletableFuture<Json> kind(String path) {
        return engine.send(List.of("REF.KIND", base, path)).thenApply(Reply::json);
    }

    /** Takes what {@link Json#of} takes. For an asset, it completes once this client's lookups see the change. */
    public CompletableFuture<Void> set(String path, Object value) {
        List<Object> words = List.of("REF.SET", base, path, Json.of(value));
        return Futures.discard(base.startsWith("asset:") ? engine.write(words, () -> { }) : engine.send(words));
    }

    /** An independent copy in the daemon, which lasts until {@link #release()} or the next outage. */
    public CompletableFuture<Reference> copy(String path) {
        return engine.send(List.of("REF.CLONE", base, path)).thenApply(alloc -> new Reference(engine, alloc.text()));
    }

    /** Lets go of a copy. */
    public CompletableFuture<Void> release() {
        return Futures.discard(engine.send(List.of("ALLOC.RELEASE", base)));
    }
}

package assetd;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The state of one handle or batch, across sessions. */
final class Holding {
    private final Function<Link, CompletableFuture<Long>> load;
    private final boolean isBatch;
    private final Listeners<Json> listeners;
    private CompletableFuture<Long> opening = new CompletableFuture<>();
    private CompletableFuture<Json> settled = new CompletableFuture<>();
    private boolean hasEnded;
    private volatile Json info = Json.of(Map.of("state", "requested"));
    private volatile long id;

    /** Loading gives a handle with one reference. */
    Holding(Callbacks callbacks, boolean isBatch, Function<Link, CompletableFuture<Long>> load) {
        this.load = load;
        this.isBatch = isBatch;
        listeners = Listeners.ofState(callbacks);
    }

    /** For any thread. */
    Json info() {
        return info;
    }

    /** For any thread. 0 while it has none. */
    long id() {
        return id;
    }

    /** For any thread. */
    Listeners<Json> listeners() {
        return listeners;
    }

    boolean isBatch() {
        return isBatch;
    }

    boolean isSettled() {
        return settled.isDone();
    }

    CompletableFuture<Json> settled() {
        return settled;
    }

    /** Gives the handle of this session. */
    CompletableFuture<Long> opening() {
        return opening;
    }

    CompletableFuture<Long> open(Session session) {
        CompletableFuture<Long> loading = session.isMirror()
                ? CompletableFuture.failedFuture(Session.mirrorRefusal()) : load.apply(session.handles());
        opening = loading.whenComplete((handle, failure) -> {
            if (failure == null) {
                id = hasEnded ? 0 : handle;
            } else if (!AssetdException.of(failure).isLost()) {
                AssetdException refusal = AssetdException.of(failure);
                change(Json.of(Map.of("state", "failed", "error", refusal.getMessage())), refusal);
            }
        });
        return opening;
    }

    /** What is known of it stays, as the cache does. */
    void forgetSession() {
        id = 0;
    }

    void update(Json next) {
        boolean hasFailed = next.get("state").asString("").equals("failed");
        change(next, hasFailed ? new AssetdException(AssetdException.FAILED, next.get("error").asString("")) : null);
    }

    void end() {
        AssetdException closed = new AssetdException(AssetdException.CLOSED, "the handle is closed");
        change(Json.of(Map.of("state", "closed")), closed);
        hasEnded = true;
        id = 0;
        opening = CompletableFuture.failedFuture(closed);
    }

    private void change(Json next, AssetdException failure) {
        if (hasEnded || next.equals(info)) {
            return;
        }
        info = next;
        listeners.post(next);
        if (settled.isDone()) {
            settled = new CompletableFuture<>();
        }
        if (failure != null || next.get("state").asString("").equals("loaded")) {
            Futures.settle(settled, next, failure);
        }
    }
}

package assetd;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Those who wait for a mapped reader to have all that is committed. The daemon is asked for its generation, once for
 * all who have come by then, and they wait until the reader has come that far.
 */
final class Syncs {
    private final List<CompletableFuture<Void>> unasked = new ArrayList<>();
    private final List<CompletableFuture<Void>> asked = new ArrayList<>();
    private Supplier<CompletableFuture<Long>> question;
    private long wanted;
    private long reached;

    CompletableFuture<Void> add() {
        CompletableFuture<Void> sync = new CompletableFuture<>();
        unasked.add(sync);
        advance();
        return sync;
    }

    /** The reader has this generation of the present connection's daemon. */
    void reach(long generation, Supplier<CompletableFuture<Long>> askGeneration) {
        reached = generation;
        question = askGeneration;
        advance();
    }

    /** The next daemon has numbers of its own, so all must ask again. */
    void pause() {
        question = null;
        unasked.addAll(asked);
        asked.clear();
        unasked.removeIf(CompletableFuture::isDone);
    }

    /** While paused. */
    void fail(AssetdException reason) {
        unasked.forEach(sync -> sync.completeExceptionally(reason));
        unasked.clear();
    }

    private void advance() {
        if (reached >= wanted) {
            asked.forEach(sync -> sync.complete(null));
            asked.clear();
        }
        if (question != null && asked.isEmpty() && !unasked.isEmpty()) {
            asked.addAll(unasked);
            unasked.clear();
            wanted = Long.MAX_VALUE;
            question.get().thenAccept(generation -> {
                wanted = generation;
                advance();
            });
        }
    }
}

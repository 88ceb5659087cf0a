package assetd;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The few ways of combining futures that recur here. */
final class Futures {
    private Futures() {
    }

    static CompletableFuture<Void> done() {
        return CompletableFuture.completedFuture(null);
    }

    static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
    }

    static <T> CompletableFuture<Void> discard(CompletableFuture<T> future) {
        return future.thenApply(ignored -> null);
    }

    /** Recovers from the server's refusal. A lost connection still fails. */
    static <T> CompletableFuture<T> ifRefused(CompletableFuture<T> future, Function<AssetdException, T> recover) {
        return future.exceptionally(failure -> {
            AssetdException error = AssetdException.of(failure);
            if (error.isLost()) {
                throw error;
            }
            return recover.apply(error);
        });
    }

    static <T> void settle(CompletableFuture<T> future, T value, Throwable failure) {
        if (failure == null) {
            future.complete(value);
        } else {
            future.completeExceptionally(AssetdException.of(failure));
        }
    }
}

package assetd;

import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The border between the loop and the caller's code, which runs on other threads. Any thread may use it. */
final class Callbacks {
    private static final System.Logger LOG = System.getLogger("assetd");
    private static final int COMPLETING_THREADS = 4;

    private final Loop loop = new Loop(failure -> report(AssetdException.of(failure)));
    /** Grows, but each listener and generator takes one thread at most. */
    private final ExecutorService workers =
            Executors.newCachedThreadPool(task -> newThread(task, "assetd-listener"));
    /** This kind of pool adds a thread when one future's callback joins another future. */
    private final ExecutorService completers =
            new ForkJoinPool(COMPLETING_THREADS, Callbacks::newCompleter, null, true);
    private final Set<CompletableFuture<?>> promises = ConcurrentHashMap.newKeySet();
    private final Executor listenerExecutor;
    private final Consumer<AssetdException> onError;
    private final Mailbox<AssetdException> errors;
    private volatile boolean isClosed;

    /** Either may be null. */
    Callbacks(Executor executor, Consumer<AssetdException> onError) {
        listenerExecutor = executor == null ? workers : executor;
        this.onError = onError;
        errors = new Mailbox<>(workers, this::handle, Callbacks::log, error -> error);
    }

    Loop loop() {
        return loop;
    }

    Executor workers() {
        return workers;
    }

    Executor listenerExecutor() {
        return listenerExecutor;
    }

    boolean isClosed() {
        return isClosed;
    }

    /** Starts the work on the loop, and gives a future that completes off it. */
    <T> CompletableFuture<T> promise(Supplier<CompletableFuture<T>> work) {
        CompletableFuture<T> promise = new CompletableFuture<>();
        promises.add(promise);
        if (isClosed) {
            keep(promise, null, closed());
        }
        loop.execute(() -> Futures.done().thenCompose(ignored -> work.get()).whenComplete((value, failure) -> {
            try {
                completers.execute(() -> keep(promise, value, failure));
            } catch (RejectedExecutionException closedMeanwhile) {
                keep(promise, value, failure);
            }
        }));
        return promise;
    }

    /** For what goes wrong where no future can say so. */
    void report(AssetdException error) {
        if (!isClosed) {
            errors.post(error);
        }
    }

    /** For what can go wrong while closing, when the handler has to run on the caller's thread. */
    void reportEvenIfClosed(AssetdException error) {
        if (isClosed) {
            handle(error);
        } else {
            errors.post(error);
        }
    }

    void close(Runnable lastOnLoop) {
        isClosed = true;
        loop.stop(lastOnLoop);
        errors.close();
        completers.shutdown();
        promises.forEach(promise -> keep(promise, null, closed()));
        workers.shutdown();
    }

    private <T> void keep(CompletableFuture<T> promise, T value, Throwable failure) {
        promises.remove(promise);
        Futures.settle(promise, value, failure != null && isClosed ? closed() : failure);
    }

    static AssetdException closed() {
        return new AssetdException(AssetdException.CLOSED, "the client is closed");
    }

    private void handle(AssetdException error) {
        // No handler may swallow what could corrupt a saved world.
        if (onError == null || error.code().equals(AssetdException.LEDGER)) {
            log(error);
        }
        if (onError != null) {
            onError.accept(error);
        }
    }

    private static void log(AssetdException error) {
        LOG.log(error.code().equals(AssetdException.LEDGER) ? Level.ERROR : Level.WARNING, error.getMessage(),
                error.isLost() ? null : error.getCause());
    }

    static Thread newThread(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    private static ForkJoinWorkerThread newCompleter(ForkJoinPool pool) {
        ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
        thread.setName("assetd-future");
        return thread;
    }
}

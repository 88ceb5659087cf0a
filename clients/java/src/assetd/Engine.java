package assetd;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Wires the parts together, and takes them through each session: greet, subscribe and catch up, replay the
 * registrations, and only then read the cache and the media again. In another order, this client's own assets
 * would be missing for a moment after each restart.
 */
final class Engine {
    private final Settings settings;
    private final Callbacks callbacks;
    private final Loop loop;
    private final Cache cache;
    private final Feed feed;
    private final Refresher refresher;
    private final Commands commands;
    private final Journal journal;
    private final Holdings holdings;
    private final Listeners<Boolean> connectionListeners;
    private final Backoff backoff = new Backoff();
    private Session session;
    private AssetdException lastFailure;
    private boolean mayReplayMore;
    private volatile boolean isConnected;

    Engine(Settings settings, Callbacks callbacks) {
        this.settings = settings;
        this.callbacks = callbacks;
        loop = callbacks.loop();
        cache = new Cache(settings.cacheSize(), callbacks::report);
        feed = new Feed(settings, callbacks, this::onChange);
        refresher = new Refresher(loop, cache, feed, this::drop);
        commands = new Commands(loop, this::failAfterTimeout);
        journal = new Journal(callbacks::report);
        holdings = new Holdings(loop);
        connectionListeners = Listeners.ofState(callbacks);
    }

    void start() {
        loop.execute(() -> {
            loop.every(settings.heartbeat(), this::beat);
            connect();
        });
        loop.start();
    }

    void close() {
        callbacks.close(() -> drop(Callbacks.closed()));
    }

    Settings settings() {
        return settings;
    }

    Callbacks callbacks() {
        return callbacks;
    }

    Cache cache() {
        return cache;
    }

    Feed feed() {
        return feed;
    }

    Refresher refresher() {
        return refresher;
    }

    Commands commands() {
        return commands;
    }

    Journal journal() {
        return journal;
    }

    Holdings holdings() {
        return holdings;
    }

    Listeners<Boolean> connectionListeners() {
        return connectionListeners;
    }

    boolean isConnected() {
        return isConnected;
    }

    /** For any thread: a command that changes no asset. */
    CompletableFuture<Reply> send(List<?> words) {
        return callbacks.promise(() -> commands.once(current -> current.commands().await(words)));
    }

    /** For any thread: a command that may change assets, and is never sent twice. */
    CompletableFuture<Reply> write(List<?> words, Runnable onAccepted) {
        return callbacks.promise(() -> onceSeen(commands.once(current -> current.commands().await(words)
                .thenApply(reply -> {
                    onAccepted.run();
                    return reply;
                }))));
    }

    /** For any thread: what is harmless to repeat. */
    <T> CompletableFuture<T> register(Function<Session, CompletableFuture<T>> action) {
        return callbacks.promise(() -> onceSeen(commands.register(action)));
    }

    <T> CompletableFuture<T> failAfterTimeout(CompletableFuture<T> future) {
        loop.after(settings.timeout(), () -> {
            if (!future.isDone()) {
                future.completeExceptionally(AssetdException.offline(settings.endpoint(), lastFailure));
            }
        });
        return future;
    }

    private <T> CompletableFuture<T> onceSeen(CompletableFuture<T> write) {
        return write.thenCompose(value -> refresher.sync().thenApply(ignored -> value));
    }

    private void connect() {
        Session opening = new Session(loop, settings, this::drop);
        session = opening;
        opening.open().thenCompose(ignored -> restore(opening)).whenComplete((ignored, failure) -> {
            if (failure != null && session == opening) {
                drop(AssetdException.of(failure));
            }
        });
    }

    private CompletableFuture<Void> restore(Session opened) {
        Link lookups = opened.lookups();
        Source source = opened.isMirror() ? new MirrorSource(lookups, feed, settings.endpoint().prefix())
                : new DaemonSource(lookups, feed, settings.stores());
        lookups.onPush(push -> onPush(source, push));
        return Refresher.startTracking(lookups).thenCompose(ignored -> source.follow()).thenCompose(isSameRun -> {
            journal.beginSession(isSameRun);
            return commands.resume(opened, journal::replay);
        }).thenCompose(ignored -> {
            refresher.resume(source);
            holdings.resume(opened);
            return refresher.sync();
        }).thenRun(() -> {
            if (session == opened) {
                backoff.reset();
                lastFailure = null;
                setConnected(true);
            }
        });
    }

    private void onPush(Source source, List<Reply> push) {
        String kind = push.get(0).text();
        if (kind.equals("invalidate")) {
            refresher.invalidate(push.get(1));
        } else if (kind.equals("message")) {
            messageOf(push.get(2)).filter(message -> message.has("cursor")).ifPresent(source::hear);
        }
    }

    /** On a shared Redis, anybody may publish anything on a channel called "assets". */
    private static Optional<Json> messageOf(Reply payload) {
        try {
            return Optional.of(payload.json());
        } catch (IllegalArgumentException notJson) {
            return Optional.empty();
        }
    }

    private void onChange(Change change) {
        mayReplayMore = true;
        refresher.note(change);
    }

    private void beat() {
        if (session != null) {
            session.beat();
        }
        refresher.beat();
        holdings.beat();
        if (isConnected && mayReplayMore && journal.dueCount() > 0) {
            commands.replay(journal::replay);
        }
        mayReplayMore &= !isConnected;
    }

    private void drop(AssetdException reason) {
        Session ended = session;
        if (ended == null) {
            return;
        }
        session = null;
        refresher.pause();
        holdings.pause();
        commands.pause(reason);
        ended.close(reason);
        setConnected(false);
        // One report for an outage, and not one for each attempt.
        if (lastFailure == null || !lastFailure.code().equals(reason.code())) {
            callbacks.report(reason);
        }
        lastFailure = reason;
        loop.after(backoff.next(), this::connect);
    }

    private void setConnected(boolean now) {
        if (isConnected != now) {
            isConnected = now;
            connectionListeners.post(now);
        }
    }
}

package assetd;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps a mapped reader's snapshot current. One connection waits in SNAPSHOT.FOLLOW, and only its answers come into
 * use, so they cannot overtake each other. A second serves {@link Syncs}. Both may wait while the daemon writes a
 * file, so a third is left free for pings. It runs on the loop, but any thread may read its state.
 */
final class Follower {
    /** Asking again does not help with these, so nobody is kept waiting. */
    private static final Set<String> REFUSALS = Set.of(AssetdException.UNSUPPORTED, AssetdException.MEMORY,
            "NOAUTH", "NOPERM", "WRONGPASS");

    private final Settings settings;
    private final Callbacks callbacks;
    private final Fetcher fetcher;
    private final Syncs syncs = new Syncs();
    private final Backoff backoff = new Backoff();
    private final Listeners<Boolean> connectionListeners;
    private final Listeners<Snapshot.Origin> generationListeners;
    private Session session;
    private Link polls;
    private Link questions;
    private Fetcher.Fetched held;
    private String ledgerId;
    /** Since the poll was sent, or -1 if none is out. */
    private long pollBeats = -1;
    private volatile Snapshot snapshot;
    private volatile AssetdException lastError;
    private volatile boolean isConnected;

    Follower(Settings settings, Callbacks callbacks, long maxReplacedBytes) {
        this.settings = settings;
        this.callbacks = callbacks;
        fetcher = new Fetcher(settings, callbacks, maxReplacedBytes);
        connectionListeners = Listeners.ofState(callbacks);
        generationListeners = Listeners.ofState(callbacks);
    }

    /** The file may be null. If it is refused, the daemon may still answer. */
    void start(Path file) {
        try {
            if (file != null) {
                Fetcher.Fetched fetched = fetcher.open(file, null);
                use(fetched, null, Snapshot.Origin.FILE);
            }
        } catch (IOException e) {
            note(new AssetdException(AssetdException.DAMAGED, "cannot read " + file + ": " + e, e));
        } catch (AssetdException e) {
            note(e);
        }
        callbacks.loop().execute(() -> {
            callbacks.loop().every(settings.heartbeat(), this::beat);
            connect();
        });
        callbacks.loop().start();
    }

    void close() {
        callbacks.close(() -> {
            drop(Callbacks.closed());
            hold(null);
        });
    }

    Snapshot snapshot() {
        return snapshot;
    }

    AssetdException lastError() {
        return lastError;
    }

    boolean isConnected() {
        return isConnected;
    }

    Listeners<Boolean> connectionListeners() {
        return connectionListeners;
    }

    /** They are not given snapshots, since one that waited in a mailbox would keep its file mapped. */
    Listeners<Snapshot.Origin> generationListeners() {
        return generationListeners;
    }

    CompletableFuture<Snapshot> sync() {
        return callbacks.promise(() -> {
            CompletableFuture<Void> sync = syncs.add();
            // A future that is done has let go of what depends on it, so the timer keeps no file mapped.
            callbacks.loop().after(settings.timeout(), () -> {
                if (!sync.isDone()) {
                    sync.completeExceptionally(AssetdException.offline(settings.endpoint(), lastError));
                }
            });
            return sync.thenApply(ignored -> snapshot);
        });
    }

    private void connect() {
        Session opening = new Session(callbacks.loop(), settings, this::drop);
        session = opening;
        CompletableFuture<Link> first = opening.openLink();
        CompletableFuture<Link> second = opening.openLink();
        guard(opening, Futures.all(List.of(first, second, opening.openLink())).thenRun(() -> {
            polls = first.join();
            questions = second.join();
            poll(opening);
        }));
    }

    private void poll(Session current) {
        pollBeats = 0;
        // Until it is in touch, the reader wants to hear at once, also that nothing has changed.
        guard(current, follow(polls, isConnected ? settings.heartbeat().toMillis() : 0).thenCompose(reply -> {
            pollBeats = -1;
            return take(current, reply.items().get(0).json(), reply.items().get(1));
        }).thenRun(() -> {
            if (session == current) {
                poll(current);
            }
        }));
    }

    private CompletableFuture<Reply> follow(Link link, long milliseconds) {
        if (snapshot == null || snapshot.origin().cursor() == null) {
            return link.await(List.of("SNAPSHOT.FOLLOW"));
        }
        List<Object> words = List.of("SNAPSHOT.FOLLOW", held.file().id(), snapshot.origin().cursor(), milliseconds);
        return link.await(milliseconds > 0 ? words : words.subList(0, words.size() - 1));
    }

    private CompletableFuture<Void> take(Session current, Json news, Reply delta) {
        // The daemon mends a file that was cut by writing it again, under the same id.
        checkFile();
        if (session != current || !news.get("changed").asBoolean(true)) {
            confirm(current);
            return Futures.done();
        }
        boolean hasFile = held != null && held.file().id().equals(news.get("id").asString(""));
        return (hasFile ? CompletableFuture.completedFuture(held) : fetcher.fetch(polls, news))
                .thenCompose(fetched -> fetched == null ? Futures.done() : layOver(current, fetched, news, delta));
    }

    private CompletableFuture<Void> layOver(Session current, Fetcher.Fetched fetched, Json news, Reply delta) {
        CompletableFuture<SnapshotFile> checking = fetcher.offLoop(() -> delta.isNil() ? null
                : new SnapshotFile(ByteBuffer.wrap(delta.bytes()), "the daemon's delta", fetched.file()));
        return checking.thenAccept(changes -> {
            if (session == current) {
                use(fetched, changes, new Snapshot.Origin(news.get("generation").asLong(0),
                        news.get("cursor").asString(""), news.get("ledger_id").asString("")));
                confirm(current);
            }
        }).whenComplete((ignored, failure) -> {
            if (fetched != held) {
                release(fetched);
            }
        });
    }

    private void use(Fetcher.Fetched fetched, SnapshotFile delta, Snapshot.Origin origin) {
        if (ledgerId != null && !ledgerId.equals(origin.ledgerId())) {
            callbacks.report(AssetdException.otherLedger(ledgerId, origin.ledgerId()));
        }
        ledgerId = origin.ledgerId();
        hold(fetched);
        // A new file for the same generation is no news.
        boolean isNews = snapshot == null || !snapshot.origin().equals(origin);
        snapshot = new Snapshot(new Overlay(fetched.file(), delta), isNews ? origin : snapshot.origin(),
                fetched.isShared());
        if (isNews) {
            generationListeners.post(origin);
        }
    }

    /** The daemon has just said that the snapshot in use is its own. */
    private void confirm(Session current) {
        if (session != current) {
            return;
        }
        backoff.reset();
        lastError = null;
        setConnected(true);
        syncs.reach(snapshot.origin().generation(), () -> guard(current,
                follow(questions, 0).thenApply(reply -> reply.items().get(0).json().get("generation").asLong(0))));
    }

    private void beat() {
        checkFile();
        if (session != null) {
            session.beat();
        }
        // Pings do not show that this one connection has died. The poll itself takes up to a beat.
        if (pollBeats >= 0 && ++pollBeats > 2 + settings.timeout().dividedBy(settings.heartbeat())) {
            drop(new AssetdException(AssetdException.LOST, settings.endpoint() + ": it gives no snapshot"));
        }
    }

    /** To read a mapping past the end of its file is a fault, so a file that was cut goes out of use. */
    private void checkFile() {
        if (held == null || !held.isShared()) {
            return;
        }
        String fault;
        try {
            if (held.open().holds(held.file().id())) {
                return;
            }
            fault = " was cut or overwritten while it was mapped";
        } catch (IOException e) {
            fault = " cannot be read any more: " + e;
        }
        AssetdException damage = new AssetdException(AssetdException.DAMAGED, held.open() + fault);
        snapshot = null;
        note(damage);
        hold(null);
        drop(damage, backoff.next());
    }

    private void hold(Fetcher.Fetched next) {
        if (held != null && held != next) {
            release(held);
        }
        held = next;
    }

    private void release(Fetcher.Fetched fetched) {
        try {
            if (fetched.isShared()) {
                fetched.open().close();
            }
        } catch (IOException e) {
            callbacks.report(AssetdException.of(e));
        }
    }

    private <T> CompletableFuture<T> guard(Session current, CompletableFuture<T> step) {
        return step.whenComplete((ignored, failure) -> {
            if (failure != null && session == current) {
                drop(explain(AssetdException.of(failure)));
            }
        });
    }

    private AssetdException explain(AssetdException error) {
        return !error.isUnknownCommand() ? error
                : new AssetdException(AssetdException.UNSUPPORTED, settings.endpoint()
                        + " has no snapshots: it is an older assetd, or a mirror", error);
    }

    private void drop(AssetdException reason) {
        drop(reason, backoff.after(reason));
    }

    private void drop(AssetdException reason, Duration pause) {
        Session ended = session;
        if (ended == null) {
            return;
        }
        session = null;
        pollBeats = -1;
        syncs.pause();
        ended.close(reason);
        note(reason);
        setConnected(false);
        if (REFUSALS.contains(reason.code())) {
            syncs.fail(reason);
        }
        callbacks.loop().after(pause, this::connect);
    }

    /** One report for an outage, and not one for each attempt. */
    private void note(AssetdException error) {
        AssetdException before = lastError;
        lastError = error;
        if (before == null || !before.code().equals(error.code())) {
            callbacks.report(error);
        }
    }

    private void setConnected(boolean now) {
        if (isConnected != now) {
            isConnected = now;
            connectionListeners.post(now);
        }
    }
}

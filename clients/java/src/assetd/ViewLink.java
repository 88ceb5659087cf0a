package assetd;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A view's one connection, for a thread that may wait. The loop goes on checking it while that thread decodes. */
final class ViewLink {
    /** The most that CHANGES.WAIT takes. */
    private static final long LONGEST_WAIT_MS = 1_000_000_000;

    private final Settings settings;
    private final Callbacks callbacks;
    private final Backoff backoff = new Backoff();
    private Session session;
    private Link link;
    private volatile Contact contact = new Contact();
    private volatile AssetdException lastError;

    ViewLink(Settings settings, Callbacks callbacks) {
        this.settings = settings;
        this.callbacks = callbacks;
        Loop loop = callbacks.loop();
        loop.execute(() -> loop.every(settings.heartbeat(), () -> {
            if (session != null) {
                session.beat();
            }
        }));
        loop.start();
    }

    void connect() {
        boolean isDaemon = callbacks.promise(() -> {
            session = new Session(callbacks.loop(), settings, this::drop);
            return session.openLink().thenCompose(opened -> {
                link = opened;
                return Session.isDaemon(opened);
            });
        }).join();
        if (!isDaemon) {
            throw new AssetdException(AssetdException.MIRROR,
                    settings.endpoint() + " is not assetd itself, and a view cannot follow a mirror");
        }
    }

    /** Ends the last contact. The new one ends with the connection, so begin it before the question that proves it. */
    Contact beginContact() {
        contact.end();
        contact = new Contact();
        return contact;
    }

    /** Gives the text of each member of the answer. Silence counts against the daemon, so it must not wait long. */
    CompletableFuture<Map<String, String>> ask(Object... words) {
        return callbacks.promise(() -> link.ask(words)).thenApply(reply -> JsonParser.split(reply.text()));
    }

    /** How long the daemon may take to say that nothing has changed. */
    long waitMs() {
        return Math.min(settings.heartbeat().toMillis(), LONGEST_WAIT_MS);
    }

    /** The view has caught up. An outage that began meanwhile has ended the contact, and its error stays. */
    synchronized void confirm() {
        backoff.reset();
        if (!contact.isOver()) {
            lastError = null;
        }
    }

    /** Hangs up, and waits until it is time for the next attempt. */
    void pause(AssetdException reason) {
        Duration pause = backoff.after(reason);
        callbacks.promise(() -> {
            drop(reason);
            CompletableFuture<Void> paused = new CompletableFuture<>();
            callbacks.loop().after(pause, () -> paused.complete(null));
            return paused;
        }).exceptionally(closed -> null).join();
    }

    /** One report for an outage, and not one for each attempt. */
    synchronized void fail(AssetdException reason) {
        if (lastError == null || !lastError.code().equals(reason.code())) {
            callbacks.report(reason);
        }
        lastError = reason;
        contact.end();
    }

    AssetdException lastError() {
        return lastError;
    }

    Endpoint endpoint() {
        return settings.endpoint();
    }

    boolean isClosed() {
        return callbacks.isClosed();
    }

    void close() {
        callbacks.close(() -> drop(Callbacks.closed()));
        fail(Callbacks.closed());
    }

    private void drop(AssetdException reason) {
        Session ended = session;
        session = null;
        if (ended != null) {
            fail(reason);
            ended.close(reason);
        }
    }
}

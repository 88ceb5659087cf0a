package assetd;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The open handles and batches. Each session loads them anew. None is waited for with MEDIA.WAIT, where one slow
 * file would hide the progress of all others: a handle is asked about when the channel {@code media} names it,
 * and a batch, which has no events, at short intervals while it loads.
 */
final class Holdings {
    private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(20);

    private final Loop loop;
    private final Set<Holding> all = new LinkedHashSet<>();
    private final Map<Long, List<Holding>> byId = new HashMap<>();
    private final Set<Holding> polled = new LinkedHashSet<>();
    private final List<CompletableFuture<Session>> sessionWaiters = new ArrayList<>();
    private Session session;
    private boolean hearsEvents;

    Holdings(Loop loop) {
        this.loop = loop;
    }

    void resume(Session next) {
        session = next;
        if (!next.isMirror()) {
            next.handles().onPush(this::onEvent);
            // A confined token may be refused, and then polling has to do.
            next.handles().ask("SUBSCRIBE", "media").thenRun(() -> hearsEvents = true);
        }
        all.forEach(this::open);
        sessionWaiters.forEach(waiter -> waiter.complete(next));
        sessionWaiters.clear();
    }

    void pause() {
        session = null;
        hearsEvents = false;
        byId.clear();
        all.forEach(Holding::forgetSession);
    }

    /** Completes once the holdings have been asked for in a session. */
    CompletableFuture<Session> session() {
        if (session != null) {
            return CompletableFuture.completedFuture(session);
        }
        CompletableFuture<Session> waiter = new CompletableFuture<>();
        sessionWaiters.add(waiter);
        return waiter;
    }

    void add(Holding holding) {
        all.add(holding);
        if (session != null) {
            open(holding);
        }
    }

    void remove(Holding holding) {
        if (all.remove(holding) && session != null) {
            Link link = session.handles();
            holding.opening().thenAccept(id -> {
                byId.computeIfPresent(id, (same, others) -> others.remove(holding) && others.isEmpty() ? null : others);
                link.ask("MEDIA.RELEASE", id);
            });
        }
        holding.end();
    }

    /** Catches what no event tells: a refused load that would now work, or a mended file in a batch. */
    void beat() {
        sessionWaiters.removeIf(CompletableFuture::isDone);
        if (session == null || session.isMirror()) {
            return;
        }
        for (Holding holding : all) {
            if (holding.opening().isCompletedExceptionally()) {
                open(holding);
            } else if (!hasEvents(holding)) {
                inquire(holding);
            }
        }
    }

    private boolean hasEvents(Holding holding) {
        return hearsEvents && !holding.isBatch();
    }

    private void open(Holding holding) {
        holding.open(session).thenAccept(id -> {
            if (all.contains(holding)) {
                byId.computeIfAbsent(id, ignored -> new ArrayList<>()).add(holding);
                inquire(holding);
            }
        });
    }

    private void onEvent(List<Reply> push) {
        byId.getOrDefault(push.get(2).json().get("handle").asLong(0), List.of()).forEach(this::inquire);
    }

    private void inquire(Holding holding) {
        if (session == null || !all.contains(holding) || holding.id() == 0) {
            return;
        }
        session.handles().ask("MEDIA.INFO", holding.id()).thenApply(Reply::json).thenAccept(info -> {
            holding.update(info);
            if (!holding.isSettled() && !hasEvents(holding) && polled.add(holding)) {
                loop.after(PROGRESS_INTERVAL, () -> {
                    polled.remove(holding);
                    inquire(holding);
                });
            }
        });
    }
}

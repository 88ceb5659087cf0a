package assetd;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Brings the cache and the tables up to date, in rounds that never overlap. A round reads all that was outdated
 * at its start, makes it visible, and only then tells the listeners and waiters that were known at its start.
 */
final class Refresher {
    /** A commit's message follows its invalidations at once, and one round should serve both. */
    private static final Duration WAIT_FOR_MESSAGE = Duration.ofMillis(2);

    private final Loop loop;
    private final Cache cache;
    private final Feed feed;
    private final Consumer<AssetdException> onBreak;
    private final List<TableReader> tables = new ArrayList<>();
    private final List<CompletableFuture<Void>> waiters = new ArrayList<>();
    private Source source;
    private boolean isDue;
    private boolean isRunning;
    private boolean awaitsContent;

    Refresher(Loop loop, Cache cache, Feed feed, Consumer<AssetdException> onBreak) {
        this.loop = loop;
        this.cache = cache;
        this.feed = feed;
        this.onBreak = onBreak;
    }

    /** Tables opt out of tracking. */
    static CompletableFuture<Reply> startTracking(Link link) {
        return link.ask("CLIENT", "TRACKING", "ON", "OPTOUT");
    }

    /** A new connection tracks nothing, so everything is read again. */
    void resume(Source next) {
        source = next;
        outdateAll();
        request();
    }

    void pause() {
        source = null;
    }

    void add(TableReader table) {
        tables.add(table);
        request();
    }

    void request() {
        if (!isDue) {
            isDue = true;
            loop.execute(this::startRound);
        }
    }

    void note(Change change) {
        tables.forEach(table -> table.note(change));
        outdateRefused();
        request();
    }

    /** Nil stands for all keys. */
    void invalidate(Reply keys) {
        if (keys.isNil()) {
            outdateAll();
        } else {
            for (String key : keys.texts()) {
                cache.invalidate(key);
                tables.forEach(table -> table.invalidate(key));
            }
        }
        loop.after(WAIT_FOR_MESSAGE, this::request);
    }

    /** Completes once the cache and the tables have all that the server had committed at this call. */
    CompletableFuture<Void> sync() {
        CompletableFuture<Void> waiter = new CompletableFuture<>();
        // The answer comes behind every invalidation so far. Without one, the next session reads everything.
        (source == null ? Futures.done() : source.link().ask("PING")).whenComplete((pong, failure) -> {
            waiters.add(waiter);
            outdateRefused();
            request();
        });
        return waiter;
    }

    /** Tries again what no message would announce. */
    void beat() {
        if (!isRunning) {
            waiters.removeIf(CompletableFuture::isDone);
        }
        if (outdateRefused() || awaitsContent) {
            request();
        }
    }

    private boolean outdateRefused() {
        tables.stream().filter(TableReader::isRefused).forEach(TableReader::outdateAll);
        return cache.outdateRefused() || tables.stream().anyMatch(TableReader::isRefused);
    }

    private void outdateAll() {
        cache.outdateAll();
        tables.forEach(TableReader::outdateAll);
    }

    private void startRound() {
        if (source == null) {
            isDue = false;
        }
        if (!isDue || isRunning) {
            return;
        }
        isDue = false;
        isRunning = true;
        Source reading = source;
        reading.hasContent().thenCompose(has -> has ? readAll(reading) : CompletableFuture.completedFuture(false))
                .whenComplete((hadContent, failure) -> endRound(reading, hadContent, failure));
    }

    private CompletableFuture<Boolean> readAll(Source reading) {
        if (cache.tracksTooMuch()) {
            reading.link().ask("CLIENT", "TRACKING", "OFF");
            startTracking(reading.link());
            outdateAll();
        }
        int changeCount = feed.unannouncedCount();
        List<CompletableFuture<Void>> served = List.copyOf(waiters);
        List<CompletableFuture<Runnable>> reads = new ArrayList<>();
        tables.forEach(table -> reads.add(table.read(reading)));
        reads.add(cache.read(reading, feed.unannouncedLoads()));
        // Asked again, since a mirror that was emptied meanwhile has answered "missing" to everything.
        return Futures.all(reads).thenCompose(ignored -> reading.hasContent()).thenApply(hasContent -> {
            if (hasContent) {
                reads.forEach(read -> read.join().run());
                feed.announce(changeCount);
                waiters.subList(0, served.size()).clear();
                served.forEach(waiter -> waiter.complete(null));
            } else {
                outdateAll();
            }
            return hasContent;
        });
    }

    private void endRound(Source reading, Boolean hadContent, Throwable failure) {
        isRunning = false;
        if (failure != null && reading == source) {
            onBreak.accept(AssetdException.of(failure));
        }
        awaitsContent = failure == null && !hadContent;
        isDue |= !awaitsContent && cache.hasUnread();
        loop.execute(this::startRound);
    }
}

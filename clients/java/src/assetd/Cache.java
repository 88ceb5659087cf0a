package assetd;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Values, tag sets and misses, by address as the caller spelled it. An invalidation removes nothing: the entry
 * is served until its successor has been read. One that overtakes a read marks the address again, so whichever
 * of the two the server sent first, the last read comes after the last change.
 */
final class Cache {
    /** With no value, no keys and no refusal, it is a miss. */
    static final class Entry {
        private final Json value;
        private final Set<String> keys;
        private final AssetdException refusal;
        /** Racy on purpose: it is a hint for eviction, and a lookup should not pay for a fence. */
        private boolean isUsed;

        private Entry(Json value, Set<String> keys, AssetdException refusal) {
            this.value = value;
            this.keys = keys;
            this.refusal = refusal;
        }

        Json value() {
            return value;
        }

        Set<String> keys() {
            return keys;
        }

        boolean isRefused() {
            return refusal != null;
        }
    }

    private final int capacity;
    private final Consumer<AssetdException> report;
    private final ConcurrentHashMap<String, Entry> entries = new ConcurrentHashMap<>();
    /** What listeners were last told is loaded. Apart from the entries, so that a large commit evicts nothing. */
    private final Map<String, Entry> previews = new ConcurrentHashMap<>();
    private final Deque<String> previewOrder = new ArrayDeque<>();
    /** Apart from the entries, so that misses in an outage cannot push out what is cached. */
    private final Set<String> wanted = ConcurrentHashMap.newKeySet();
    private final Map<String, List<CompletableFuture<Entry>>> waiters = new HashMap<>();
    private final Set<String> outdated = new HashSet<>();
    private final Set<String> refused = new HashSet<>();
    /** The addresses behind each key that the server tracks, evicted ones included. */
    private final Map<String, Set<String>> tracked = new HashMap<>();
    private final Deque<String> evictionOrder = new ArrayDeque<>();

    Cache(int capacity, Consumer<AssetdException> report) {
        this.capacity = capacity;
        this.report = report;
    }

    /** For any thread. Null if the address has not been read. */
    Entry find(String address) {
        Entry entry = entries.get(address);
        if (entry != null && !entry.isUsed) {
            entry.isUsed = true;
        }
        return entry;
    }

    /** For any thread, after {@link #find} has failed. Null if it was not read for the listeners either. */
    Entry findPreview(String address) {
        return previews.get(address);
    }

    /** For any thread. Whether this is news to the loop. */
    boolean want(String address) {
        return wanted.size() < capacity && wanted.add(address);
    }

    /** Completes with the next read of the address. Whoever fails it instead takes it off the list. */
    CompletableFuture<Entry> await(String address) {
        CompletableFuture<Entry> waiter = new CompletableFuture<>();
        waiters.computeIfAbsent(address, ignored -> new ArrayList<>()).add(waiter);
        waiter.whenComplete((entry, failure) -> waiters.computeIfPresent(address, (ignored, others) -> {
            others.remove(waiter);
            return others.isEmpty() ? null : others;
        }));
        return waiter;
    }

    int size() {
        return entries.size();
    }

    boolean hasUnread() {
        return !wanted.isEmpty() || !waiters.isEmpty();
    }

    void invalidate(String key) {
        Set<String> addresses = tracked.remove(key);
        if (addresses != null) {
            outdated.addAll(addresses);
        }
    }

    /** Also covers the reads under way, whose entries do not exist yet. */
    void outdateAll() {
        tracked.values().forEach(outdated::addAll);
        outdated.addAll(entries.keySet());
        tracked.clear();
        previews.clear();
        previewOrder.clear();
    }

    /** Whether there are any. No invalidation says when a refusal ends. */
    boolean outdateRefused() {
        outdated.addAll(refused);
        return !refused.isEmpty();
    }

    /**
     * The server goes on tracking what was evicted. At its limit it invalidates one key for each that is read,
     * and since an invalidated key is read again, that would never end.
     */
    boolean tracksTooMuch() {
        return tracked.size() + readsPerRound() > 2L * capacity;
    }

    /** Reads what is outdated, wanted or about to be announced, and gives the action that makes it visible. */
    CompletableFuture<Runnable> read(Source source, Stream<String> announced) {
        Set<String> addresses = new HashSet<>();
        waiters.keySet().stream().limit(readsPerRound()).forEach(addresses::add);
        wanted.stream().limit(readsPerRound() - addresses.size()).forEach(addresses::add);
        Set<String> previewed = new HashSet<>();
        announced.filter(address -> !entries.containsKey(address)).distinct()
                .limit(readsPerRound() - addresses.size()).forEach(previewed::add);
        outdated.stream().filter(entries::containsKey).forEach(addresses::add);
        outdated.stream().filter(previews::containsKey).forEach(previewed::add);
        outdated.clear();

        Map<String, CompletableFuture<Entry>> reads = new HashMap<>();
        addresses.forEach(address -> reads.put(address, readOne(source, address)));
        previewed.forEach(address -> reads.computeIfAbsent(address, ignored -> readOne(source, address)));
        return Futures.all(reads.values()).thenApply(ignored -> () -> {
            addresses.forEach(address -> put(address, reads.get(address).join()));
            previewed.forEach(address -> putPreview(address, reads.get(address).join()));
            evict();
        });
    }

    private int readsPerRound() {
        return Math.max(1, capacity / 2);
    }

    private CompletableFuture<Entry> readOne(Source source, String address) {
        String key = source.keyOf(address);
        tracked.computeIfAbsent(key, ignored -> new HashSet<>(2)).add(address);
        CompletableFuture<Entry> read = Names.isTag(address)
                ? source.link().ask("SMEMBERS", key).thenApply(reply -> new Entry(null, sorted(reply), null))
                : source.link().ask("GET", key).thenApply(
                        reply -> new Entry(reply.isNil() ? null : reply.json(), null, null));
        return Futures.ifRefused(read, refusal -> new Entry(null, null, refusal));
    }

    /** A mirror gives its sets in any order. */
    private static Set<String> sorted(Reply keys) {
        return Collections.unmodifiableSet(new LinkedHashSet<>(keys.texts().stream().sorted().toList()));
    }

    private void put(String address, Entry entry) {
        Entry before = entries.get(address);
        entry.isUsed = before != null && before.isUsed;
        entries.put(address, entry);
        wanted.remove(address);
        if (before == null) {
            evictionOrder.add(address);
        }
        List<CompletableFuture<Entry>> waiting = waiters.remove(address);
        if (waiting != null) {
            waiting.forEach(waiter -> Futures.settle(waiter, entry, entry.refusal));
        }
        if (!entry.isRefused()) {
            refused.remove(address);
        } else if (refused.add(address) && waiting == null) {
            report.accept(entry.refusal.during("reading " + address));
        }
    }

    private void putPreview(String address, Entry entry) {
        if (previews.put(address, entry) == null) {
            previewOrder.add(address);
        }
        if (previews.size() > readsPerRound()) {
            previews.remove(previewOrder.remove());
        }
    }

    /** The oldest goes, unless it was used since its last turn. Chances are counted, so readers cannot stall this. */
    private void evict() {
        for (int chances = entries.size(); entries.size() > capacity; chances--) {
            String address = evictionOrder.remove();
            Entry entry = entries.get(address);
            if (entry.isUsed && chances > 0) {
                entry.isUsed = false;
                evictionOrder.add(address);
            } else {
                entries.remove(address);
                refused.remove(address);
            }
        }
    }
}

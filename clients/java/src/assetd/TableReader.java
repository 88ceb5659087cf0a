package assetd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps one {@link IndexTable} right. It goes by the commits' messages, so that a large table does not use up
 * the server's allowance of tracked keys. Only index 0 is tracked: new rules invalidate it, and those can change
 * the placeholder without any word on the store's channel.
 */
final class TableReader {
    private static final int VALUES_PER_READ = 256;

    private final IndexTable table;
    private final String store;
    private final Consumer<AssetdException> report;
    private CompletableFuture<Void> outcome = new CompletableFuture<>();
    private Set<String> changedKeys = new HashSet<>();
    private boolean hasRemovals;
    private boolean isAllOutdated = true;
    private String trackedKey;

    TableReader(IndexTable table, String store, Consumer<AssetdException> report) {
        this.table = table;
        this.store = store;
        this.report = report;
    }

    /** Of the latest read, or of the first if that is still to come. */
    CompletableFuture<Void> outcome() {
        return outcome;
    }

    boolean isRefused() {
        return outcome.isCompletedExceptionally();
    }

    void outdateAll() {
        isAllOutdated = true;
    }

    void invalidate(String key) {
        isAllOutdated |= key.equals(trackedKey);
    }

    void note(Change change) {
        isAllOutdated |= change.isResync();
        for (Json changed : change.stores()) {
            if (Names.fold(Change.nameOf(changed)).equals(Names.fold(store))) {
                changedKeys.addAll(changed.get("loaded").strings());
                hasRemovals |= !changed.get("removed").elements().isEmpty();
            }
        }
    }

    /** Reads what is outdated, and gives the action that makes it visible. */
    CompletableFuture<Runnable> read(Source source) {
        if (!isAllOutdated && !hasRemovals && changedKeys.isEmpty()) {
            return CompletableFuture.completedFuture(() -> { });
        }
        boolean readsAll = isAllOutdated || isRefused();
        Set<String> changed = changedKeys;
        Numbering known = table.snapshot().numbering();
        boolean keepsNumbering = !readsAll && !hasRemovals && changed.stream().allMatch(known::serves);
        changedKeys = new HashSet<>();
        hasRemovals = false;
        isAllOutdated = false;

        trackedKey = source.keyOf(store + "#0");
        source.link().ask("EXISTS", trackedKey);
        CompletableFuture<Runnable> publish =
                (keepsNumbering ? CompletableFuture.completedFuture(known) : source.numberingOf(store))
                .thenCompose(numbering -> readValues(source, numbering, outdated(numbering, changed, readsAll)))
                .thenApply(snapshot -> () -> publish(snapshot));
        return Futures.ifRefused(publish, refusal -> () -> refuse(refusal));
    }

    /** Placeholders always count, since no message says which key they copy. */
    private int[] outdated(Numbering numbering, Set<String> changed, boolean readsAll) {
        Set<Integer> named = changed.stream().map(numbering::indexOf).collect(Collectors.toSet());
        int known = readsAll ? 0 : table.size();
        return IntStream.range(0, numbering.size())
                .filter(index -> index >= known || numbering.isPlaceholder(index) || named.contains(index))
                .toArray();
    }

    private CompletableFuture<IndexTable.Snapshot> readValues(Source source, Numbering numbering, int[] indexes) {
        Json[] values = Arrays.copyOf(table.snapshot().values(), numbering.size());
        List<CompletableFuture<Void>> reads = new ArrayList<>();
        for (int from = 0; from < indexes.length; from += VALUES_PER_READ) {
            int[] part = Arrays.copyOfRange(indexes, from, Math.min(indexes.length, from + VALUES_PER_READ));
            List<String> words = new ArrayList<>(List.of("MGET"));
            Arrays.stream(part).forEach(index -> words.add(source.keyOf(store + "#" + index)));
            source.link().ask("CLIENT", "CACHING", "NO");
            reads.add(source.link().ask(words.toArray()).thenAccept(reply -> {
                for (int at = 0; at < part.length; at++) {
                    values[part[at]] = reply.items().get(at).json();
                }
            }));
        }
        return Futures.all(reads).thenApply(ignored -> new IndexTable.Snapshot(numbering, values));
    }

    private void publish(IndexTable.Snapshot snapshot) {
        table.replace(snapshot);
        outcome.complete(null);
        outcome = Futures.done();
    }

    /** The table keeps what it has: the plugin that registers its store may just be late. */
    private void refuse(AssetdException refusal) {
        if (!isRefused()) {
            report.accept(refusal.during("reading the index table of " + store));
        }
        outcome.completeExceptionally(refusal);
        outcome = CompletableFuture.failedFuture(refusal);
    }
}

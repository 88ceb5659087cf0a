package assetd;

import java.util.concurrent.CompletableFuture;

/**
 * All values of an indexed store, in an array that follows every change. No method waits, and any thread may
 * call them. It is empty until {@link #ready()}.
 */
public final class IndexTable {
    /** Replaced whole, and never changed. */
    record Snapshot(Numbering numbering, Json[] values) {
    }

    private final Callbacks callbacks;
    private final TableReader reader;
    private volatile Snapshot snapshot = new Snapshot(Numbering.EMPTY, new Json[0]);

    IndexTable(Callbacks callbacks, String store) {
        this.callbacks = callbacks;
        reader = new TableReader(this, store, callbacks::report);
    }

    /** Completes once the table has been read, however long the server is down. Fails if it is refused. */
    public CompletableFuture<IndexTable> ready() {
        return callbacks.promise(() -> reader.outcome().thenApply(ignored -> this));
    }

    /** The value, which for a removed key is the placeholder. Null for an index that has not been given out. */
    public Json get(int index) {
        Json[] values = snapshot.values();
        return index >= 0 && index < values.length ? values[index] : null;
    }

    /** Null for an index that has not been given out. */
    public String keyOf(int index) {
        return snapshot.numbering().keyAt(index);
    }

    /** The key's index, even after its removal, or -1. Case is ignored. */
    public int indexOf(String key) {
        return snapshot.numbering().indexOf(key);
    }

    /** Whether the index's key is gone. */
    public boolean isPlaceholder(int index) {
        return snapshot.numbering().isPlaceholder(index);
    }

    public int size() {
        return snapshot.values().length;
    }

    TableReader reader() {
        return reader;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    void replace(Snapshot next) {
        snapshot = next;
    }
}

package assetd;

import java.util.List;

/**
 * One store of a {@link Snapshot}, which like that never changes. A lookup by index throws IllegalArgumentException
 * unless the store is indexed.
 */
public final class SnapshotStore {
    private final Overlay overlay;
    private final int row;
    private final int place;
    private final boolean isIndexed;

    SnapshotStore(Overlay overlay, int row) {
        this.overlay = overlay;
        this.row = row;
        place = overlay.storePlace(row);
        isIndexed = overlay.hasValue(place);
    }

    /** As the settings spell it. */
    public String name() {
        return overlay.key(place);
    }

    /** The keys that are served, in the daemon's order. */
    public List<String> keys() {
        return overlay.keys(row);
    }

    public boolean isIndexed() {
        return isIndexed;
    }

    /** How many indexes have been given out. */
    public int indexCount() {
        return overlay.indexCount(row);
    }

    /** The value, which for a removed key is the placeholder. Null for an index that has not been given out. */
    public Json get(int index) {
        return overlay.json(findValue(index));
    }

    /** As {@link Snapshot#text}. */
    public String text(int index) {
        return overlay.text(findValue(index));
    }

    /** As {@link Snapshot#copy}. It allocates nothing. */
    public int copy(int index, byte[] into) {
        return overlay.copy(findValue(index), into);
    }

    /** Null for an index that has not been given out. */
    public String keyOf(int index) {
        return overlay.key(findKey(index));
    }

    /** Whether the index's key is gone. */
    public boolean isPlaceholder(int index) {
        return findValue(index) == place;
    }

    int findKey(int index) {
        if (!isIndexed) {
            throw new IllegalArgumentException("the store " + name() + " is not indexed");
        }
        return overlay.findNumber(row, index);
    }

    int findValue(int index) {
        int key = findKey(index);
        return key == 0 || overlay.hasValue(key) ? key : place;
    }
}

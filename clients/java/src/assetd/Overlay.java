package assetd;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * A snapshot's file with a delta laid over it. A place is one int, so that finding one allocates nothing: a record
 * of the file, the negative of a record of the delta, or 0 for none.
 */
final class Overlay {
    private final SnapshotFile whole;
    private final SnapshotFile delta;

    /** The delta may be null. */
    Overlay(SnapshotFile whole, SnapshotFile delta) {
        this.whole = whole;
        this.delta = delta;
    }

    int storeCount() {
        return whole.storeCount();
    }

    /** The row of a store's {@link FoldedName}, or -1. */
    int findStore(ByteBuffer name) {
        int record = whole.find(name);
        int row = record == 0 ? -1 : whole.index(record);
        return row >= 0 && row < whole.storeCount() && whole.storeRecord(row) == record ? row : -1;
    }

    /** Its key is the store's name, and its value the placeholder. */
    int storePlace(int row) {
        return delta == null ? whole.storeRecord(row) : -delta.storeRecord(row);
    }

    int indexCount(int row) {
        return (delta == null ? whole : delta).indexCount(row);
    }

    /** A key that has gone may have a place, with no value. */
    int findKey(ByteBuffer name) {
        int changed = delta == null ? 0 : delta.find(name);
        return changed == 0 ? whole.find(name) : -changed;
    }

    int findNumber(int row, int index) {
        if (index < 0) {
            return 0;
        }
        int changed = delta == null ? 0 : delta.findNumber(row, index);
        return changed == 0 ? whole.findNumber(row, index) : -changed;
    }

    boolean hasValue(int place) {
        return place != 0 && fileOf(place).valueLength(Math.abs(place)) != SnapshotFile.NONE;
    }

    boolean hasTag(int place, ByteBuffer tagName) {
        return place != 0 && fileOf(place).isMember(tagName, Math.abs(place));
    }

    int index(int place) {
        return place == 0 ? -1 : fileOf(place).index(Math.abs(place));
    }

    String key(int place) {
        return place == 0 ? null : fileOf(place).key(Math.abs(place));
    }

    String text(int place) {
        return hasValue(place) ? fileOf(place).value(Math.abs(place)) : null;
    }

    Json json(int place) {
        try {
            return hasValue(place) ? Json.parse(text(place)) : null;
        } catch (IllegalArgumentException e) {
            throw fileOf(place).refusal("is damaged: a value is not JSON: " + e.getMessage());
        }
    }

    int copy(int place, byte[] into) {
        return hasValue(place) ? fileOf(place).copyValue(Math.abs(place), into) : -1;
    }

    List<String> keys(int row) {
        return merge(file -> file.keys(row));
    }

    List<String> tagged(ByteBuffer tagName) {
        return merge(file -> file.members(tagName));
    }

    /** In order of name, and without those of the file's records that the delta replaces. */
    private List<String> merge(Function<SnapshotFile, int[]> listing) {
        int[] old = listing.apply(whole);
        if (delta == null) {
            return Arrays.stream(old).mapToObj(whole::key).toList();
        }
        int[] changed = listing.apply(delta);
        byte[][] changedNames = Arrays.stream(changed).mapToObj(delta::name).toArray(byte[][]::new);
        List<String> keys = new ArrayList<>();
        int next = 0;
        for (int record : old) {
            byte[] name = whole.name(record);
            while (next < changed.length && Arrays.compareUnsigned(changedNames[next], name) < 0) {
                keys.add(delta.key(changed[next++]));
            }
            if (delta.find(FoldedName.of(name)) == 0) {
                keys.add(whole.key(record));
            }
        }
        Arrays.stream(changed, next, changed.length).mapToObj(delta::key).forEach(keys::add);
        return Collections.unmodifiableList(keys);
    }

    private SnapshotFile fileOf(int place) {
        return place < 0 ? delta : whole;
    }
}

package assetd;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A view's entries by folded key. It never changes. The next generation's table shares all the shards that an edit
 * did not touch, so both making it and comparing the two follow the size of the change.
 */
final class ViewTable<T> {
    /** The text is the JSON that was decoded. Either the value or the refusal is null. */
    record Entry<T>(String key, String text, T value, AssetdException refusal) {
        boolean hasValue() {
            return value != null;
        }
    }

    private static final int SHARD_BITS = 11;
    /** So that nobody can choose keys that fill one shard. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private final List<Map<String, Entry<T>>> shards;
    private final int valueCount;

    ViewTable() {
        this(Collections.nCopies(1 << SHARD_BITS, Map.of()), 0);
    }

    private ViewTable(List<Map<String, Entry<T>>> shards, int valueCount) {
        this.shards = shards;
        this.valueCount = valueCount;
    }

    /** The next table, while one thread makes it. */
    final class Draft {
        private final List<Map<String, Entry<T>>> edited = new ArrayList<>(shards);
        private int count = valueCount;
        private boolean isEdited;

        /** Null removes the key. */
        void put(String folded, Entry<T> entry) {
            int shard = shardOf(folded);
            Entry<T> old = edited.get(shard).get(folded);
            if (old == entry) {
                return;
            }
            if (edited.get(shard) == shards.get(shard)) {
                edited.set(shard, new HashMap<>(shards.get(shard)));
            }
            edited.get(shard).compute(folded, (key, replaced) -> entry);
            count += valuesIn(entry) - valuesIn(old);
            isEdited = true;
        }

        ViewTable<T> finish() {
            return isEdited ? new ViewTable<>(edited, count) : ViewTable.this;
        }
    }

    Entry<T> find(String folded) {
        return shards.get(shardOf(folded)).get(folded);
    }

    int valueCount() {
        return valueCount;
    }

    boolean isEmpty() {
        return shards.stream().allMatch(Map::isEmpty);
    }

    Stream<Entry<T>> entries() {
        return shards.stream().flatMap(shard -> shard.values().stream());
    }

    /** Gives the old entry and the new one, of which one may be null, for each key where they are not one object. */
    void compare(ViewTable<T> before, BiConsumer<Entry<T>, Entry<T>> onDifference) {
        for (int shard = 0; shard < shards.size(); shard++) {
            Map<String, Entry<T>> old = before.shards.get(shard);
            Map<String, Entry<T>> now = shards.get(shard);
            if (old == now) {
                continue;
            }
            now.forEach((folded, entry) -> {
                if (old.get(folded) != entry) {
                    onDifference.accept(old.get(folded), entry);
                }
            });
            old.forEach((folded, entry) -> {
                if (!now.containsKey(folded)) {
                    onDifference.accept(entry, null);
                }
            });
        }
    }

    private static int valuesIn(Entry<?> entry) {
        return entry != null && entry.hasValue() ? 1 : 0;
    }

    private static int shardOf(String folded) {
        long hash = SEED;
        for (int at = 0; at < folded.length(); at++) {
            hash = (hash ^ (hash >>> Integer.SIZE) ^ folded.charAt(at)) * MIXER;
        }
        return (int) (hash >>> (Long.SIZE - SHARD_BITS));
    }
}

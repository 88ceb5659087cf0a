package assetd;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** One whole generation of a store, without the values that the decoder refused. It never changes. */
public final class ViewContent<T> {
    /** Where the content came from. */
    public enum Origin {
        /** Nothing has been read yet, or the daemon has no such store. */
        NONE,
        KEPT_FILE,
        SNAPSHOT,
        DAEMON
    }

    private final ViewTable<T> table;
    private final Origin origin;
    private final String cursor;
    private final Contact contact;

    /** The cursor may be null. So is the contact, unless the origin is the daemon. */
    ViewContent(ViewTable<T> table, Origin origin, String cursor, Contact contact) {
        this.table = table;
        this.origin = origin;
        this.cursor = cursor;
        this.contact = contact;
    }

    static <T> ViewContent<T> none() {
        return new ViewContent<>(new ViewTable<>(), Origin.NONE, null, null);
    }

    /** False if the view knows nothing of the store, which is not the same as an empty store. */
    public boolean exists() {
        return origin != Origin.NONE;
    }

    public Origin origin() {
        return origin;
    }

    /** Empty for a snapshot, and for a kept view that names none. */
    public Optional<String> cursor() {
        return Optional.ofNullable(cursor);
    }

    /** The value of a key in any letter case, or null. */
    public T get(String key) {
        ViewTable.Entry<T> entry = table.find(Names.fold(key));
        return entry == null ? null : entry.value();
    }

    public int size() {
        return table.valueCount();
    }

    /** As the daemon spells them. Each call sorts them, by code point. */
    public List<String> keys() {
        List<String> keys = new ArrayList<>();
        forEach((key, value) -> keys.add(key));
        return sorted(keys);
    }

    /** In an order that differs from run to run. */
    public void forEach(BiConsumer<String, ? super T> action) {
        table.entries().filter(ViewTable.Entry::hasValue).forEach(entry -> action.accept(entry.key(), entry.value()));
    }

    /** The keys that the store has and this lacks, since the decoder refused their values. Each call seeks them. */
    public Map<String, AssetdException> refused() {
        Map<String, AssetdException> refused = new TreeMap<>(Names::compare);
        table.entries().filter(entry -> !entry.hasValue()).forEach(entry -> refused.put(entry.key(), entry.refusal()));
        return Collections.unmodifiableMap(refused);
    }

    ViewTable<T> table() {
        return table;
    }

    boolean isFollowed() {
        return contact != null && !contact.isOver();
    }

    ViewChanges since(ViewContent<T> before) {
        List<String> added = new ArrayList<>();
        List<String> changed = new ArrayList<>();
        List<String> removed = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        table.compare(before.table, (old, now) -> {
            boolean had = old != null && old.hasValue();
            boolean has = now != null && now.hasValue();
            if (had == has && before.isSame(old, now)) {
                return;
            }
            if (has) {
                (had ? changed : added).add(now.key());
            } else if (had) {
                removed.add(old.key());
            }
            if (now != null && !has) {
                refused.add(now.key());
            }
        });
        return new ViewChanges(sorted(added), sorted(changed), sorted(removed), sorted(refused));
    }

    /** A kept file may have been written by a client that spells JSON in another way than the daemon. */
    private boolean isSame(ViewTable.Entry<T> own, ViewTable.Entry<T> other) {
        return own != null && other != null && own.key().equals(other.key()) && (own.text().equals(other.text())
                || origin == Origin.KEPT_FILE && Json.parse(own.text()).equals(Json.parse(other.text())));
    }

    private static List<String> sorted(List<String> keys) {
        keys.sort(Names::compare);
        return Collections.unmodifiableList(keys);
    }
}

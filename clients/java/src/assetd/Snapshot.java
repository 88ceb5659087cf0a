package assetd;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * All lookups of one generation. It never changes, any thread may use it, and no lookup waits or calls the system.
 * Letter case is ignored in stores and keys. A wrong address or an unknown store throws IllegalArgumentException,
 * so null always means that there is no such asset.
 *
 * <pre>{@code
 * Snapshot now = reader.snapshot();   // once in a tick
 * Json stone = now.get("Block:Stone");
 * int length = now.store("Block").copy(9, buffer);
 * }</pre>
 */
public final class Snapshot {
    /** What a daemon said of it. All are null for a file alone. */
    record Origin(Long generation, String cursor, String ledgerId) {
        static final Origin FILE = new Origin(null, null, null);
    }

    private final Overlay overlay;
    private final Origin origin;
    private final boolean isShared;
    /** Filled on demand. Two threads may each make one, which does no harm, since a store's fields are final. */
    private final SnapshotStore[] stores;

    Snapshot(Overlay overlay, Origin origin, boolean isShared) {
        this.overlay = overlay;
        this.origin = origin;
        this.isShared = isShared;
        stores = new SnapshotStore[overlay.storeCount()];
    }

    /** Maps a file that {@code assetd snapshot} wrote. Throws {@code DAMAGED} if the file is refused. */
    public static Snapshot map(Path file) throws IOException {
        return alone(file, true);
    }

    /** Like {@link #map}, but into the heap, so that nothing that happens to the file can disturb it. */
    public static Snapshot read(Path file) throws IOException {
        return alone(file, false);
    }

    /** The value of {@code Store:Key} or {@code Store#12}, or null. Each call parses it. */
    public Json get(String address) {
        return overlay.json(find(address, true));
    }

    /** The value's JSON text, as {@code GET} gives it, or null. */
    public String text(String address) {
        return overlay.text(find(address, true));
    }

    /**
     * Copies the value's UTF-8 to the start of the array, and gives its length, or -1 if there is no value. If the
     * length is more than the array's, nothing is copied. It allocates nothing for an ASCII address.
     */
    public int copy(String address, byte[] into) {
        return overlay.copy(find(address, true), into);
    }

    /** Whether the address has a value. */
    public boolean has(String address) {
        return overlay.hasValue(find(address, true));
    }

    /** The key's index, even after its removal, or -1. */
    public int indexOf(String address) {
        return overlay.index(find(address, false));
    }

    /** The keys of {@code Store@tag}, in the daemon's order. */
    public List<String> tagged(String address) {
        int mark = markOfTag(address);
        return overlay.tagged(FoldedName.of(address, mark, '@', address, mark + 1));
    }

    /** Whether the key carries {@code Store@tag}. */
    public boolean hasTag(String address, String key) {
        int mark = markOfTag(address);
        int place = overlay.findKey(FoldedName.of(address, mark, ':', key, 0));
        return overlay.hasTag(place, FoldedName.of(address, mark, '@', address, mark + 1));
    }

    /** For lookups by index, and for a store's keys. */
    public SnapshotStore store(String name) {
        return storeOf(name, name.length());
    }

    public boolean hasStore(String name) {
        return overlay.findStore(FoldedName.ofStore(name, name.length())) >= 0;
    }

    /** Empty unless a daemon has named it. The numbers start again when the daemon does. */
    public OptionalLong generation() {
        return origin.generation() == null ? OptionalLong.empty() : OptionalLong.of(origin.generation());
    }

    /** As {@code CHANGES.SINCE} takes it. Empty unless a daemon has named it. */
    public Optional<String> cursor() {
        return Optional.ofNullable(origin.cursor());
    }

    /** Whose indexes these are. Empty unless a daemon has named it. */
    public Optional<String> ledgerId() {
        return Optional.ofNullable(origin.ledgerId());
    }

    /** True for a mapped file, which processes share, and false for a copy in the heap. */
    public boolean isShared() {
        return isShared;
    }

    Origin origin() {
        return origin;
    }

    private static Snapshot alone(Path path, boolean maps) throws IOException {
        try (OpenFile file = new OpenFile(path)) {
            return new Snapshot(new Overlay(file.check(maps ? file.map() : file.read()), null), Origin.FILE, maps);
        }
    }

    private int find(String address, boolean wantsValue) {
        int mark = Names.markOf(address);
        if (address.charAt(mark) == '@') {
            throw new IllegalArgumentException(address + " is a tag, not a value");
        }
        if (address.charAt(mark) == '#') {
            SnapshotStore store = storeOf(address, mark);
            int index = indexIn(address, mark + 1);
            return wantsValue ? store.findValue(index) : store.findKey(index);
        }
        int place = overlay.findKey(FoldedName.of(address, mark, ':', address, mark + 1));
        if (place == 0) {
            // Only a miss can be of an unknown store, which throws.
            storeOf(address, mark);
        }
        return place;
    }

    private int markOfTag(String address) {
        int mark = Names.markOf(address);
        if (address.charAt(mark) != '@') {
            throw new IllegalArgumentException(address + " is not a tag");
        }
        storeOf(address, mark);
        return mark;
    }

    private SnapshotStore storeOf(String text, int end) {
        int row = overlay.findStore(FoldedName.ofStore(text, end));
        if (row < 0) {
            throw new IllegalArgumentException("there is no store \"" + text.substring(0, end) + "\"");
        }
        SnapshotStore store = stores[row];
        if (store == null) {
            store = new SnapshotStore(overlay, row);
            stores[row] = store;
        }
        return store;
    }

    /** The daemon takes any integer of 64 bits. Long.parseLong alone would take "+1" too, and other scripts' digits. */
    private static int indexIn(String address, int start) {
        boolean isPlain = true;
        for (int at = address.startsWith("-", start) ? start + 1 : start; at < address.length(); at++) {
            isPlain &= address.charAt(at) >= '0' && address.charAt(at) <= '9';
        }
        try {
            long index = Long.parseLong(address, start, isPlain ? address.length() : start, 10);
            return index == (int) index ? (int) index : -1;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the index in \"" + address + "\" is not an integer", e);
        }
    }
}

package assetd;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;

/**
 * The bytes of one snapshot or one delta, as docs/reference/snapshot-format.md lays them out. Any thread may use it.
 * A record is known by its offset, and 0 is none. An offset that leads outside the file throws {@code DAMAGED}.
 */
final class SnapshotFile {
    static final int NONE = -1;
    static final int TRAILER_BYTES = 40;
    static final int ID_BYTES = 32;

    private static final byte[] MAGIC = "ASSETDSN".getBytes(StandardCharsets.US_ASCII);
    private static final int FORMAT = 1;
    private static final int MAX_PROBES = 128;
    private static final int CHECK_BYTES = 8;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int PAIR_BYTES = 8;

    private static final int HEADER_FORMAT = 8;
    private static final int HEADER_KIND = 12;
    private static final int HEADER_LENGTH = 16;
    private static final int HEADER_STORE_COUNT = 20;
    private static final int HEADER_SLOT_COUNT = 24;
    private static final int HEADER_HASH_KEY = 32;
    private static final int HEADER_BASE_ID = 48;
    private static final int HEADER_BYTES = 80;

    private static final int ROW_KEYS = 4;
    private static final int ROW_KEY_COUNT = 8;
    private static final int ROW_NUMBERS = 12;
    private static final int ROW_NUMBER_COUNT = 16;
    private static final int ROW_INDEX_COUNT = 20;
    private static final int ROW_BYTES = 24;

    private static final int RECORD_KEY_LENGTH = 4;
    private static final int RECORD_VALUE_LENGTH = 8;
    private static final int RECORD_INDEX = 12;
    private static final int RECORD_HEAD_BYTES = 16;

    private final ByteBuffer bytes;
    private final String source;
    private final String id;
    private final int end;
    private final int storeCount;
    private final int slotCount;
    private final long hashKeyLow;
    private final long hashKeyHigh;

    /** Checks all of the bytes: a delta of {@code base}, or a whole snapshot if that is null. */
    SnapshotFile(ByteBuffer content, String source, SnapshotFile base) {
        this.source = source;
        bytes = content.order(ByteOrder.LITTLE_ENDIAN);
        end = bytes.limit() - TRAILER_BYTES;
        checkHeader();
        checkSum();
        id = idAt(end);
        storeCount = bytes.getInt(HEADER_STORE_COUNT);
        slotCount = bytes.getInt(HEADER_SLOT_COUNT);
        hashKeyLow = bytes.getLong(HEADER_HASH_KEY);
        hashKeyHigh = bytes.getLong(HEADER_HASH_KEY + Long.BYTES);
        require(bytes.getInt(HEADER_KIND) == (base == null ? 0 : 1),
                base == null ? "is not a whole snapshot" : "is not a delta");
        require(base == null || base.storeCount == storeCount && base.id.equals(idAt(HEADER_BASE_ID)),
                "is the delta of another snapshot");
        checkTables();
    }

    String id() {
        return id;
    }

    int storeCount() {
        return storeCount;
    }

    /** The record of a {@link FoldedName}. */
    int find(ByteBuffer name) {
        long hash = SipHash.of(hashKeyLow, hashKeyHigh, name);
        int slots = rowAt(storeCount);
        for (int probe = 0; probe < Math.min(MAX_PROBES, slotCount); probe++) {
            long slot = bytes.getLong(slots + (((int) hash + probe) & (slotCount - 1)) * PAIR_BYTES);
            int record = (int) (slot >>> Integer.SIZE);
            if (record == 0) {
                break;
            }
            if ((int) slot == (int) (hash >>> Integer.SIZE) && hasName(checked(record), name)) {
                return record;
            }
        }
        return 0;
    }

    int storeRecord(int row) {
        return checked(bytes.getInt(rowAt(row)));
    }

    int indexCount(int row) {
        return bytes.getInt(rowAt(row) + ROW_INDEX_COUNT);
    }

    /** The record that has an index, which must not be negative. */
    int findNumber(int row, int index) {
        int pairs = bytes.getInt(rowAt(row) + ROW_NUMBERS);
        int count = bytes.getInt(rowAt(row) + ROW_NUMBER_COUNT);
        int pair = count == indexCount(row) && index < count ? pairs + index * PAIR_BYTES
                : search(pairs, count, PAIR_BYTES, index);
        return pair == NONE ? 0 : checked(bytes.getInt(pair + Integer.BYTES));
    }

    /** The records of a store's served keys. */
    int[] keys(int row) {
        return records(bytes.getInt(rowAt(row) + ROW_KEYS), bytes.getInt(rowAt(row) + ROW_KEY_COUNT));
    }

    /** The records of a tag's keys. */
    int[] members(ByteBuffer tagName) {
        int tag = find(tagName);
        return tag == 0 ? new int[0] : records(valueAt(tag), memberCount(tag));
    }

    boolean isMember(ByteBuffer tagName, int record) {
        int tag = find(tagName);
        return tag != 0 && search(valueAt(tag), memberCount(tag), Integer.BYTES, record) != NONE;
    }

    byte[] name(int record) {
        return copy(record + RECORD_HEAD_BYTES, bytes.getInt(record));
    }

    String key(int record) {
        return text(record + RECORD_HEAD_BYTES + bytes.getInt(record), bytes.getInt(record + RECORD_KEY_LENGTH));
    }

    /** Or {@link #NONE}. */
    int index(int record) {
        return bytes.getInt(record + RECORD_INDEX);
    }

    /** Or {@link #NONE}. */
    int valueLength(int record) {
        return bytes.getInt(record + RECORD_VALUE_LENGTH);
    }

    String value(int record) {
        return text(valueAt(record), valueLength(record));
    }

    /** Gives the value's length, and copies it only if it fits. */
    int copyValue(int record, byte[] into) {
        int length = valueLength(record);
        if (length <= into.length) {
            bytes.get(valueAt(record), into, 0, length);
        }
        return length;
    }

    void require(boolean isSound, String fault) {
        if (!isSound) {
            throw refusal(fault);
        }
    }

    AssetdException refusal(String fault) {
        return new AssetdException(AssetdException.DAMAGED, source + " " + fault);
    }

    private void checkHeader() {
        int length = bytes.limit();
        require(length > 0, "is empty");
        int shown = Math.min(length, MAGIC.length);
        require(Arrays.equals(copy(0, shown), Arrays.copyOf(MAGIC, shown)), "is not a snapshot");
        require(end >= HEADER_BYTES, "is cut short");
        require(bytes.getInt(HEADER_FORMAT) == FORMAT, "is damaged, or in the format of a later release");
        require(unsigned(HEADER_LENGTH) <= length, "is cut short");
        require(unsigned(HEADER_LENGTH) == length, "is damaged: it is longer than its header says");
    }

    /** Through the heap: CRC32 would read a mapping itself, but then a file that is cut meanwhile ends the JVM. */
    private void checkSum() {
        int checkAt = bytes.limit() - CHECK_BYTES;
        byte[] chunk = new byte[Math.min(CHUNK_BYTES, checkAt)];
        CRC32 sum = new CRC32();
        for (int left = checkAt; left > 0; left -= chunk.length) {
            int count = Math.min(left, chunk.length);
            bytes.get(checkAt - left, chunk, 0, count);
            sum.update(chunk, 0, count);
        }
        require(bytes.getLong(checkAt) == sum.getValue(), "is damaged: its checksum is wrong");
    }

    private void checkTables() {
        String fault = "is damaged: its tables do not fit in it";
        require((slotCount & (slotCount - 1)) == 0 && HEADER_BYTES + unsigned(HEADER_STORE_COUNT) * ROW_BYTES
                + unsigned(HEADER_SLOT_COUNT) * PAIR_BYTES <= end, fault);
        for (int row = 0; row < storeCount; row++) {
            int at = rowAt(row);
            storeRecord(row);
            require(unsigned(at + ROW_KEYS) + unsigned(at + ROW_KEY_COUNT) * Integer.BYTES <= end
                    && unsigned(at + ROW_NUMBERS) + unsigned(at + ROW_NUMBER_COUNT) * PAIR_BYTES <= end
                    && indexCount(row) >= 0, fault);
        }
    }

    private int checked(int record) {
        require(record >= HEADER_BYTES && record <= end - RECORD_HEAD_BYTES && endOf(record) <= end,
                "is damaged: a record does not fit in it");
        return record;
    }

    private long endOf(int record) {
        return record + RECORD_HEAD_BYTES + unsigned(record) + unsigned(record + RECORD_KEY_LENGTH) + 1
                + Integer.toUnsignedLong(valueLength(record) + 1);
    }

    /** By words. The last may reach beyond the name, but the trailer keeps it in the file. */
    private boolean hasName(int record, ByteBuffer name) {
        int length = name.position();
        if (bytes.getInt(record) != length) {
            return false;
        }
        int start = record + RECORD_HEAD_BYTES;
        long difference = 0;
        int at = 0;
        for (; at + Long.BYTES <= length; at += Long.BYTES) {
            difference |= bytes.getLong(start + at) ^ name.getLong(at);
        }
        return (difference | FoldedName.lastBytes(bytes.getLong(start + at) ^ name.getLong(at), length)) == 0;
    }

    /** Records that overlap are refused, or a small file could make a list of any size. */
    private int[] records(int offsets, int count) {
        int[] records = new int[count];
        long free = 0;
        for (int i = 0; i < count; i++) {
            records[i] = checked(bytes.getInt(offsets + i * Integer.BYTES));
            require(records[i] >= free, "is damaged: its records are out of order");
            free = endOf(records[i]);
        }
        return records;
    }

    /** Among items that each start with a word, in ascending order. */
    private int search(int items, int count, int itemBytes, int wanted) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int found = bytes.getInt(items + middle * itemBytes);
            if (found == wanted) {
                return items + middle * itemBytes;
            }
            if (found < wanted) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return NONE;
    }

    private int memberCount(int tag) {
        return valueLength(tag) / Integer.BYTES;
    }

    private int valueAt(int record) {
        return record + RECORD_HEAD_BYTES + bytes.getInt(record) + bytes.getInt(record + RECORD_KEY_LENGTH) + 1;
    }

    private static int rowAt(int row) {
        return HEADER_BYTES + row * ROW_BYTES;
    }

    private long unsigned(int at) {
        return Integer.toUnsignedLong(bytes.getInt(at));
    }

    private String idAt(int at) {
        return HexFormat.of().formatHex(copy(at, ID_BYTES));
    }

    private String text(int at, int length) {
        return new String(copy(at, length), StandardCharsets.UTF_8);
    }

    private byte[] copy(int at, int length) {
        byte[] copy = new byte[length];
        bytes.get(at, copy);
        return copy;
    }
}

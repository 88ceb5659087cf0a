package assetd;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * Spells a name as a snapshot has it, such as "block:stone". The name is the bytes before a buffer's position, and a
 * word of any bytes follows it. The buffer is the thread's own, and holds the name until the thread asks for another.
 */
final class FoldedName {
    private static final int KEPT_BYTES = 2048;
    /** Of a class of the JDK, so that a thread that outlives a plugin does not keep the plugin's classes. */
    private static final ThreadLocal<ByteBuffer> KEPT = ThreadLocal.withInitial(() -> withRoom(KEPT_BYTES));
    private static final byte[] NOT_UTF_8 = {-1};

    private FoldedName() {
    }

    /** Of the store that is named by the text up to {@code end}. */
    static ByteBuffer ofStore(String text, int end) {
        ByteBuffer name = bufferFor(end);
        return putAscii(text, 0, end, true, name.array(), 0) ? name.position(end)
                : of(encode(Names.fold(text.substring(0, end))));
    }

    /** The store is {@code text} up to {@code end}, and the key or the tag is {@code rest} from {@code start}. */
    static ByteBuffer of(String text, int end, char mark, String rest, int start) {
        int length = end + 1 + rest.length() - start;
        boolean isKey = mark == ':';
        ByteBuffer name = bufferFor(length);
        byte[] bytes = name.array();
        bytes[end] = (byte) mark;
        if (!putAscii(text, 0, end, true, bytes, 0) || !putAscii(rest, start, rest.length(), isKey, bytes, end + 1)) {
            String tail = rest.substring(start);
            return of(encode(Names.fold(text.substring(0, end)) + mark + (isKey ? Names.fold(tail) : tail)));
        }
        return name.position(length);
    }

    static ByteBuffer of(byte[] folded) {
        return bufferFor(folded.length).position(0).put(folded);
    }

    /** Clears what lies beyond the name in its last word. */
    static long lastBytes(long word, int length) {
        return word & ((1L << (Byte.SIZE * (length % Long.BYTES))) - 1);
    }

    /** Whether all of it is ASCII. */
    private static boolean putAscii(String text, int start, int end, boolean lowers, byte[] out, int to) {
        int seen = 0;
        int caseBit = lowers ? 'a' - 'A' : 0;
        for (int at = start; at < end; at++) {
            int letter = text.charAt(at);
            seen |= letter;
            // Without a branch, which the capitals in a key would make hard to predict.
            int capitalMask = (('A' - 1 - letter) & (letter - 'Z' - 1)) >> (Integer.SIZE - 1);
            out[to + at - start] = (byte) (letter | (capitalMask & caseBit));
        }
        return seen <= Byte.MAX_VALUE;
    }

    /** The JDK would write half of a surrogate pair as "?", which may be another key's name. */
    private static byte[] encode(String name) {
        return name.codePoints().anyMatch(letter -> Character.getType(letter) == Character.SURROGATE) ? NOT_UTF_8
                : name.getBytes(StandardCharsets.UTF_8);
    }

    private static ByteBuffer bufferFor(int length) {
        return length <= KEPT_BYTES ? KEPT.get() : withRoom(length);
    }

    private static ByteBuffer withRoom(int length) {
        return ByteBuffer.allocate(length + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }
}

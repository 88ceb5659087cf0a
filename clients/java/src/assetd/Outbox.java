package assetd;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Encoded commands that the socket has not taken yet. */
final class Outbox {
    /** The JDK copies all of a buffer for each attempt to write it, so none may be large. */
    private static final int BLOCK_BYTES = 16 << 10;
    private static final byte[] LINE_END = {'\r', '\n'};

    private final Deque<ByteBuffer> blocks = new ArrayDeque<>();

    /** A byte array goes as it is, and any other word as its text. */
    void add(List<?> words) {
        addLine(utf8("*" + words.size()));
        for (Object word : words) {
            byte[] bytes = word instanceof byte[] raw ? raw : utf8(word.toString());
            addLine(utf8("$" + bytes.length));
            addLine(bytes);
        }
    }

    /** Whether all has gone. */
    boolean drainTo(WritableByteChannel channel) throws IOException {
        for (; !blocks.isEmpty(); blocks.remove()) {
            ByteBuffer block = blocks.element();
            channel.write(block.flip());
            if (block.compact().position() > 0) {
                return false;
            }
        }
        return true;
    }

    private void addLine(byte[] bytes) {
        addBytes(bytes);
        addBytes(LINE_END);
    }

    private void addBytes(byte[] bytes) {
        int at = 0;
        while (at < bytes.length) {
            if (blocks.isEmpty() || !blocks.getLast().hasRemaining()) {
                blocks.add(ByteBuffer.allocate(BLOCK_BYTES));
            }
            int count = Math.min(bytes.length - at, blocks.getLast().remaining());
            blocks.getLast().put(bytes, at, count);
            at += count;
        }
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}

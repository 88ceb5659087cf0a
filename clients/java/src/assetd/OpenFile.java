package assetd;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HexFormat;

/** A file that should hold a snapshot or a kept view. It stays the same when another is renamed to its path. */
final class OpenFile implements AutoCloseable {
    /** The JDK reads through a buffer of its own, as large as the request, and keeps that. */
    private static final int READ_BYTES = 256 << 10;

    private final Path path;
    private final FileChannel channel;
    private final long length;

    OpenFile(Path path) throws IOException {
        // Opening a pipe would wait for its writer.
        if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException(path + " is not a regular file");
        }
        this.path = path;
        channel = FileChannel.open(path);
        length = channel.size();
    }

    /** Room for a private copy. The one that it replaces is still in use, so the heap must have room for two. */
    static ByteBuffer allocate(long length, Object source) {
        String refusal = "limit: a copy of " + source + " takes " + length + " bytes, and the heap has no room for it";
        if (length < 0 || length > Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 2)) {
            throw new AssetdException(AssetdException.MEMORY, refusal);
        }
        try {
            return ByteBuffer.allocate((int) length);
        } catch (OutOfMemoryError e) {
            throw new AssetdException(AssetdException.MEMORY, refusal, e);
        }
    }

    long length() {
        return length;
    }

    /** Whether it is as long as when it was opened, and ends in that id. It does not touch a mapping. */
    boolean holds(String id) throws IOException {
        ByteBuffer found = ByteBuffer.allocate(SnapshotFile.ID_BYTES);
        return length >= SnapshotFile.TRAILER_BYTES && channel.size() == length
                && channel.read(found, length - SnapshotFile.TRAILER_BYTES) == found.capacity()
                && HexFormat.of().formatHex(found.array()).equals(id);
    }

    ByteBuffer map() throws IOException {
        return channel.map(FileChannel.MapMode.READ_ONLY, 0, checkedLength());
    }

    ByteBuffer read() throws IOException {
        ByteBuffer bytes = allocate(checkedLength(), path);
        int count = 0;
        while (count >= 0 && bytes.hasRemaining()) {
            int at = bytes.position();
            count = channel.read(bytes.slice(at, Math.min(READ_BYTES, bytes.remaining())), at);
            bytes.position(at + Math.max(0, count));
        }
        return bytes.flip();
    }

    /** Of what {@link #map} or {@link #read} gave. */
    SnapshotFile check(ByteBuffer bytes) {
        return new SnapshotFile(bytes, path.toString(), null);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    @Override
    public String toString() {
        return path.toString();
    }

    private long checkedLength() {
        if (length > Integer.MAX_VALUE) {
            throw new AssetdException(AssetdException.DAMAGED, path + " is not a snapshot: it is 2 GiB or more");
        }
        return length;
    }
}

package assetd;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Bounds what one reader has mapped. Only the collector can tell that no thread reads a replaced file any more, and
 * so only it unmaps. But it does not see the file's size, and may not run for days. Past the bound, files are
 * therefore read into the heap, where the collector does see them.
 */
final class Mappings {
    /** A process may have only so many mappings, however small. */
    private static final long LEAST_COST = 1 << 20;
    /** A heap of fewer files than this has no room for copies, and is quick to collect. */
    private static final int SMALL_HEAP_FILES = 8;

    private record Mapping(WeakReference<ByteBuffer> bytes, long cost) {
    }

    private final List<Mapping> mappings = new ArrayList<>();
    private final long maxReplacedBytes;

    Mappings(long maxReplacedBytes) {
        this.maxReplacedBytes = maxReplacedBytes;
    }

    /** The file's bytes, which are direct if they are mapped. */
    ByteBuffer load(OpenFile file) throws IOException {
        if (!hasRoom()) {
            if (file.length() <= Runtime.getRuntime().maxMemory() / SMALL_HEAP_FILES) {
                return file.read();
            }
            System.gc();
        }
        ByteBuffer bytes = file.map();
        synchronized (this) {
            mappings.add(new Mapping(new WeakReference<>(bytes), Math.max(LEAST_COST, file.length())));
        }
        return bytes;
    }

    /** All that are mapped now are about to count as replaced, and one is always allowed. */
    private synchronized boolean hasRoom() {
        mappings.removeIf(mapping -> mapping.bytes().refersTo(null));
        return mappings.size() <= 1 || mappings.stream().mapToLong(Mapping::cost).sum() <= maxReplacedBytes;
    }
}

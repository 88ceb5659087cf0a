package assetd;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Gets the file that a daemon names: from its path if that can be done, and else through the connection. */
final class Fetcher {
    /** A checked file. {@code open} is null for a private copy, and else tells whether the file is still whole. */
    record Fetched(SnapshotFile file, OpenFile open) {
        boolean isShared() {
            return open != null;
        }
    }

    /** The first time, the file has most likely just been replaced. After that, it is some other daemon's. */
    private static final int MAX_MISSES = 2;
    private static final int PART_BYTES = 4 << 20;

    private final Settings settings;
    private final Callbacks callbacks;
    private final Mappings mappings;
    private int misses;

    Fetcher(Settings settings, Callbacks callbacks, long maxReplacedBytes) {
        this.settings = settings;
        this.callbacks = callbacks;
        mappings = new Mappings(maxReplacedBytes);
    }

    /** For any thread. Null unless the file has the id, if one is given. */
    Fetched open(Path path, String id) throws IOException {
        OpenFile open = new OpenFile(path);
        Fetched fetched = null;
        try {
            if (id == null || open.holds(id)) {
                ByteBuffer bytes = mappings.load(open);
                fetched = new Fetched(open.check(bytes), bytes.isDirect() ? open : null);
            }
            return fetched;
        } finally {
            if (fetched == null || !fetched.isShared()) {
                open.close();
            }
        }
    }

    /** Takes the JSON of SNAPSHOT.FOLLOW. It completes on the loop, with null if the daemon should be asked again. */
    CompletableFuture<Fetched> fetch(Link link, Json news) {
        return openInTime(news).handle((fetched, failure) -> {
            misses = fetched == null ? misses + 1 : 0;
            return failure == null && misses < MAX_MISSES ? CompletableFuture.completedFuture(fetched)
                    : download(link, news.get("id").asString(""), news.get("bytes").asLong(0));
        }).thenCompose(next -> next);
    }

    /** The loop has to go on answering for the connection meanwhile. The future completes on the loop. */
    <T> CompletableFuture<T> offLoop(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, callbacks.workers())
                .whenCompleteAsync((value, failure) -> { }, callbacks.loop());
    }

    /** Java cannot open without waiting, and the path may have just become a pipe, or be on a disk that hangs. */
    private CompletableFuture<Fetched> openInTime(Json news) {
        CompletableFuture<Fetched> opening = offLoop(() -> {
            try {
                return open(Path.of(news.get("path").asString("")), news.get("id").asString(""));
            } catch (IOException e) {
                throw new AssetdException(AssetdException.DAMAGED, e.toString(), e);
            }
        });
        // The timer must not hold the future, and through it the mapping.
        CompletableFuture<Void> deadline = new CompletableFuture<>();
        opening.whenComplete((fetched, failure) -> deadline.complete(null));
        deadline.whenComplete((ignored, late) -> {
            if (late != null) {
                opening.completeExceptionally(late);
            }
        });
        callbacks.loop().after(settings.timeout().dividedBy(2), () -> deadline.cancel(false));
        return opening;
    }

    private CompletableFuture<Fetched> download(Link link, String id, long length) {
        String source = "the snapshot of " + settings.endpoint();
        return offLoop(() -> OpenFile.allocate(length, source)).thenCompose(bytes -> readRest(link, id, bytes))
                .thenCompose(bytes -> offLoop(() -> {
                    SnapshotFile file = new SnapshotFile(bytes, source, null);
                    file.require(file.id().equals(id), "is not the one that was asked for");
                    return new Fetched(file, null);
                })).exceptionally(failure -> {
                    AssetdException error = AssetdException.of(failure);
                    if (error.code().equals("GONE")) {
                        return null;
                    }
                    throw error;
                });
    }

    private static CompletableFuture<ByteBuffer> readRest(Link link, String id, ByteBuffer bytes) {
        if (!bytes.hasRemaining()) {
            return CompletableFuture.completedFuture(bytes.flip());
        }
        return link.ask("SNAPSHOT.READ", id, bytes.position(), Math.min(PART_BYTES, bytes.remaining()))
                .thenCompose(part -> part.bytes().length == 0 ? CompletableFuture.completedFuture(bytes.flip())
                        : readRest(link, id, bytes.put(part.bytes())));
    }
}

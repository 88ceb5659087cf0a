package assetd;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Has all of a daemon's content as a {@link Snapshot}, and replaces that as the daemon commits. Any thread may use it.
 *
 * <pre>{@code
 * MappedReader reader = MappedReader.connect("unix:assetd.sock");
 * reader.sync().join();                                // while starting
 * Json stone = reader.snapshot().get("Block:Stone");   // in a tick
 * }</pre>
 */
public final class MappedReader implements AutoCloseable {
    private final Follower follower;

    private MappedReader(Options options, Path file) {
        follower = new Follower(options.settings(), options.newCallbacks(), options.maxReplacedBytes());
        follower.start(file);
    }

    /** With the default {@link Options}. */
    public static MappedReader connect(String address) {
        return connect(new Options(address));
    }

    /** Returns at once, and connects in the background. The daemon need not be up. */
    public static MappedReader connect(Options options) {
        return new MappedReader(options, null);
    }

    /** Maps the file before it returns, and answers from it until the daemon does. A refused file is reported. */
    public static MappedReader connect(Options options, Path file) {
        return new MappedReader(options, Objects.requireNonNull(file));
    }

    /** The newest, also while the daemon is down. Throws {@code OFFLINE} unless {@link #hasSnapshot()}. */
    public Snapshot snapshot() {
        Snapshot snapshot = follower.snapshot();
        if (snapshot == null) {
            throw new AssetdException(AssetdException.OFFLINE,
                    "the reader has no snapshot" + lastError().map(error -> ": " + error.getMessage()).orElse(" yet"));
        }
        return snapshot;
    }

    /** False before the first one, and after its file has been cut in place. */
    public boolean hasSnapshot() {
        return follower.snapshot() != null;
    }

    /** Completes with a snapshot that has all that the daemon had committed at this call. */
    public CompletableFuture<Snapshot> sync() {
        return follower.sync();
    }

    /** Hears that another generation is in use, and at once of the present one. It is always given the newest. */
    public Registration onGeneration(Consumer<Snapshot> listener) {
        AtomicReference<Snapshot.Origin> heard = new AtomicReference<>();
        return follower.generationListeners().add(origin -> {
            Snapshot newest = follower.snapshot();
            if (newest != null && heard.getAndSet(newest.origin()) != newest.origin()) {
                listener.accept(newest);
            }
        });
    }

    /** Hears {@link #isConnected()} when it changes, and at once if the reader has ever been connected. */
    public Registration onConnection(Consumer<Boolean> listener) {
        return follower.connectionListeners().add(listener);
    }

    /** Whether the daemon answers, and the reader has caught up with it since it connected. */
    public boolean isConnected() {
        return follower.isConnected();
    }

    /** Why the reader is not connected. Empty once it is. */
    public Optional<AssetdException> lastError() {
        return Optional.ofNullable(follower.lastError());
    }

    /** Ends the connections and threads, and fails each unfinished future. Snapshots can still be read. */
    @Override
    public void close() {
        follower.close();
    }
}

package assetd;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A whole store in memory, which follows the daemon and changes only in {@link #tick()}. Any thread may use it.
 *
 * <pre>{@code
 * LiveView<Block> blocks = LiveView.open(new Options("unix:assetd.sock"), "Block", Block::decode);
 * blocks.awaitContent(Duration.ofSeconds(5));   // while starting
 * ViewChanges changes = blocks.tick();          // once in a tick
 * Block stone = blocks.get("stone");
 * }</pre>
 */
public final class LiveView<T> implements AutoCloseable {
    private final Handover<T> handover = new Handover<>();
    private final ViewKeeper keeper;
    private final ViewFollower<T> follower;

    private LiveView(Options options, String store, Function<Json, ? extends T> decoder, ViewFiles files) {
        Callbacks callbacks = options.newCallbacks();
        keeper = new ViewKeeper(store, files, callbacks);
        follower = new ViewFollower<>(store, new ViewLink(options.settings(), callbacks),
                new ViewDecoder<>(store, decoder, callbacks::report), handover, keeper);
        follower.start();
    }

    /** A view of plain JSON, with the default {@link Options}. */
    public static LiveView<Json> open(String address, String store) {
        return open(new Options(address), store, json -> json);
    }

    /** A view that has no content until the daemon answers. */
    public static <T> LiveView<T> open(Options options, String store, Function<Json, ? extends T> decoder) {
        return open(options, store, decoder, ViewFiles.NONE);
    }

    /**
     * Returns at once, and reads the files and the daemon in the background. The decoder runs on the view's own
     * thread, once for each new value. It refuses one by throwing, or by giving null.
     */
    public static <T> LiveView<T> open(Options options, String store, Function<Json, ? extends T> decoder,
            ViewFiles files) {
        return new LiveView<>(options, Objects.requireNonNull(store), Objects.requireNonNull(decoder),
                Objects.requireNonNull(files));
    }

    /** Moves to the newest whole generation that has been read. It takes the same short time for any change. */
    public ViewChanges tick() {
        return handover.take();
    }

    /** What the last tick moved to. It never changes, so another thread can keep it for several lookups. */
    public ViewContent<T> content() {
        return handover.shown();
    }

    /** Short for {@code content().get(key)}. */
    public T get(String key) {
        return content().get(key);
    }

    /** Waits until a tick would give content, from a file or the daemon. False if the time runs out. */
    public boolean awaitContent(Duration limit) {
        return await(ViewContent::exists, limit);
    }

    /** Waits until a tick would make {@link #isConnected()} true. False if the time runs out. */
    public boolean awaitConnection(Duration limit) {
        return await(ViewContent::isFollowed, limit);
    }

    /** Whether the daemon answers, and a tick has caught up with it since the last outage. */
    public boolean isConnected() {
        return content().isFollowed();
    }

    /** Why the view is not in touch with the daemon. Empty once it is. */
    public Optional<AssetdException> lastError() {
        return Optional.ofNullable(follower.lastError());
    }

    /** Why a file was refused at the start, or why the view could not be kept. Empty once it has been kept. */
    public Optional<AssetdException> fileError() {
        return Optional.ofNullable(keeper.lastError());
    }

    /** Ends the connection and the threads, and waits until the view is kept. Its content can still be read. */
    @Override
    public void close() {
        follower.close();
        handover.close();
        keeper.close();
    }

    boolean await(Predicate<ViewContent<T>> isWanted, Duration limit) {
        return handover.await(isWanted, limit);
    }
}

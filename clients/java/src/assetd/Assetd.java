package assetd;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A client of the daemon, or of its mirror. Any thread may use it, and no method but {@link #close()} waits.
 *
 * <pre>{@code
 * Assetd assets = Assetd.connect("tcp:127.0.0.1:7379");
 * IndexTable blocks = assets.table("Block").ready().join();   // while starting
 * double hardness = blocks.get(12).get("Hardness").asDouble(1);   // in a tick
 * }</pre>
 */
public final class Assetd implements AutoCloseable {
    /** These would change the state of a connection that all threads share. */
    private static final Set<String> RESERVED_COMMANDS = Set.of("SUBSCRIBE", "PSUBSCRIBE", "UNSUBSCRIBE",
            "PUNSUBSCRIBE", "MULTI", "HELLO", "AUTH", "RESET", "QUIT");

    private final Engine engine;
    private final Callbacks callbacks;
    private final Cache cache;
    private final Map<String, IndexTable> tables = new ConcurrentHashMap<>();

    private Assetd(Options options) {
        callbacks = options.newCallbacks();
        engine = new Engine(options.settings(), callbacks);
        cache = engine.cache();
    }

    /** With the default {@link Options}. */
    public static Assetd connect(String address) {
        return connect(new Options(address));
    }

    /** Returns at once, and connects in the background. The server need not be up. */
    public static Assetd connect(Options options) {
        Assetd client = new Assetd(options);
        client.engine.start();
        return client;
    }

    /**
     * The cached value of {@code Store:Key} or {@code Store#12}. Null if there is no such asset, or if it has not
     * been read yet, which this call then sets going. {@link #isAbsent} tells the two apart.
     */
    public Json get(String address) {
        Cache.Entry entry = look(address);
        return entry == null ? null : entry.value();
    }

    /** Whether the cache knows that there is no such asset. False for one that has not been read yet. */
    public boolean isAbsent(String address) {
        requireKind(address, false);
        Cache.Entry entry = look(address);
        return entry != null && !entry.isRefused() && entry.value() == null;
    }

    /** The cached value, or else the server's. From then on {@link #get} has it. */
    public CompletableFuture<Optional<Json>> fetch(String address) {
        return entryOf(address, false).thenApply(entry -> Optional.ofNullable(entry.value()));
    }

    /** Like {@link #get}, for the sorted keys of {@code Store@tag}. */
    public Set<String> tagged(String address) {
        Cache.Entry entry = cache.find(address);
        if (entry == null) {
            want(address, true);
            return null;
        }
        return entry.keys();
    }

    /** Like {@link #fetch}, for the sorted keys of {@code Store@tag}. */
    public CompletableFuture<Set<String>> fetchTagged(String address) {
        return entryOf(address, true).thenApply(Cache.Entry::keys);
    }

    /** The sorted keys of the values that pass a JSONPath filter, such as {@code @.Damage > 10}. It is not cached. */
    public CompletableFuture<List<String>> find(String store, String filter) {
        return engine.send(List.of("FIND", store, filter)).thenApply(Reply::texts);
    }

    /** The one table of an indexed store. It is kept until the client closes, outside the cache's bound. */
    public IndexTable table(String store) {
        return tables.computeIfAbsent(followed(store), ignored -> {
            IndexTable table = new IndexTable(callbacks, store);
            callbacks.loop().execute(() -> engine.refresher().add(table.reader()));
            return table;
        });
    }

    /** Completes once the cache and the tables have all that the server had committed at this call. */
    public CompletableFuture<Void> sync() {
        return callbacks.promise(() -> engine.failAfterTimeout(engine.refresher().sync()));
    }

    /** Hears each change in order, once the cache and the tables have it, and {@link #get} has what it loaded. */
    public Registration onChange(Consumer<Change> listener) {
        return engine.feed().listen(change -> change, listener);
    }

    /** The same, for the part of each change that is about one store. */
    public Registration onChange(String store, Consumer<Change> listener) {
        String folded = followed(store);
        return engine.feed().listen(change -> change.about(folded::equals), listener);
    }

    /** Hears {@link #isConnected()} when it changes, and at once if the client has ever been connected. */
    public Registration onConnection(Consumer<Boolean> listener) {
        return engine.connectionListeners().add(listener);
    }

    /** Whether the server answers, the registrations have been replayed, and the cache has caught up. */
    public boolean isConnected() {
        return engine.isConnected();
    }

    /** Save it with a world that holds indexes. Empty until the server has said. */
    public Optional<String> ledgerId() {
        return Optional.ofNullable(engine.feed().ledgerId());
    }

    /** How many values, tag sets and misses are cached. */
    public int cachedCount() {
        return cache.size();
    }

    public Packs packs() {
        return new Packs(engine);
    }

    public Media media() {
        return new Media(engine);
    }

    public World world(String name) {
        return new World(engine, name);
    }

    public Reference reference(String base) {
        return new Reference(engine, base);
    }

    /**
     * Any other command, which is treated as a write. A byte array is sent as it is, and any other argument as
     * its text. One that blocks holds up later commands, but no lookups and no media.
     */
    public CompletableFuture<Reply> call(String command, Object... arguments) {
        if (RESERVED_COMMANDS.contains(command.toUpperCase(Locale.ROOT))) {
            throw new IllegalArgumentException(command + " would disturb the client's own use of the connection");
        }
        return engine.write(Words.of(List.of(command), arguments), () -> { });
    }

    /** Ends the connections and threads, and fails each unfinished future. What is cached can still be read. */
    @Override
    public void close() {
        engine.close();
    }

    private Cache.Entry look(String address) {
        Cache.Entry entry = cache.find(address);
        if (entry != null) {
            return entry;
        }
        want(address, false);
        return cache.findPreview(address);
    }

    private void want(String address, boolean isTag) {
        requireKind(address, isTag);
        if (cache.want(address)) {
            callbacks.loop().execute(engine.refresher()::request);
        }
    }

    private CompletableFuture<Cache.Entry> entryOf(String address, boolean isTag) {
        requireKind(address, isTag);
        Cache.Entry entry = cache.find(address);
        if (entry != null && !entry.isRefused()) {
            return CompletableFuture.completedFuture(entry);
        }
        return callbacks.promise(() -> {
            engine.refresher().request();
            return engine.failAfterTimeout(cache.await(address));
        });
    }

    private static void requireKind(String address, boolean isTag) {
        if (Names.isTag(address) != isTag) {
            throw new IllegalArgumentException(address + (isTag ? " is not a tag" : " is a tag, not a value"));
        }
    }

    private String followed(String store) {
        String folded = Names.fold(store);
        if (!engine.settings().follows(folded)) {
            throw new IllegalArgumentException("Options.stores does not name " + store);
        }
        return folded;
    }
}

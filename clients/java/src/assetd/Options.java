package assetd;

import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** How to connect. An {@link Assetd}, a {@link MappedReader} and a {@link LiveView} each take a copy. */
public final class Options {
    private final Endpoint endpoint;
    private String token;
    private Set<String> stores = Set.of();
    private int cacheSize = 50_000;
    private Duration timeout = Duration.ofSeconds(10);
    private Duration heartbeat = Duration.ofSeconds(1);
    private long maxReplacedBytes = 1L << 30;
    private Executor executor;
    private Consumer<AssetdException> onError;

    /** {@code unix:PATH}, {@code tcp:HOST:PORT} or {@code redis://[[user][:password]@]host[:port][/db][?prefix=P]}. */
    public Options(String address) {
        endpoint = Endpoint.parse(address);
    }

    /** For {@code AUTH}, unless the address has a password. */
    public Options token(String value) {
        token = value;
        return this;
    }

    /** Hears of changes to these stores only. A confined token must name its stores. */
    public Options stores(String... names) {
        stores = Arrays.stream(names).map(Names::fold).collect(Collectors.toUnmodifiableSet());
        return this;
    }

    /** How many values, tag sets and misses are kept. Keep it under half of the daemon's {@code tracked_keys}. */
    public Options cacheSize(int addresses) {
        requirePositive(addresses, "cacheSize");
        cacheSize = addresses;
        return this;
    }

    /** How long a fetch or a command waits for the server to be reachable. */
    public Options timeout(Duration value) {
        requirePositive(value.toMillis(), "timeout");
        timeout = value;
        return this;
    }

    /** The pause between pings. A server that is silent for five of them counts as down. */
    public Options heartbeat(Duration value) {
        requirePositive(value.toMillis(), "heartbeat");
        heartbeat = value;
        return this;
    }

    /** Runs the listeners, for instance on the game's thread. It must hand them over, not run them in place. */
    public Options executor(Executor value) {
        executor = value;
        return this;
    }

    /** Hears what goes wrong in the background, in place of the logger {@code assetd}. */
    public Options onError(Consumer<AssetdException> handler) {
        onError = handler;
        return this;
    }

    /** How much of replaced files a {@link MappedReader} may leave mapped until the collector runs. */
    public Options maxReplacedBytes(long bytes) {
        requirePositive(bytes, "maxReplacedBytes");
        maxReplacedBytes = bytes;
        return this;
    }

    long maxReplacedBytes() {
        return maxReplacedBytes;
    }

    Settings settings() {
        return new Settings(endpoint, endpoint.password() == null ? token : endpoint.password(), stores, cacheSize,
                timeout, heartbeat);
    }

    Callbacks newCallbacks() {
        return new Callbacks(executor, onError);
    }

    private static void requirePositive(long value, String name) {
        if (value <= 0) {
            throw new IllegalArgumentException(name + " must be positive");
        }
    }
}

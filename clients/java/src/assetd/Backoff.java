package assetd;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** The pauses between attempts to connect. */
final class Backoff {
    private static final long FIRST_MS = 20;
    private static final long LONGEST_MS = 500;
    /** Each further attempt reads all of the file, or collects all of the heap. */
    private static final Map<String, Duration> LONG_PAUSES =
            Map.of(AssetdException.DAMAGED, Duration.ofSeconds(2), AssetdException.MEMORY, Duration.ofSeconds(30));

    private long mostMs = FIRST_MS;

    /** The chance spreads out the servers of a fleet. */
    Duration next() {
        Duration pause = Duration.ofMillis(ThreadLocalRandom.current().nextLong(mostMs / 2, mostMs));
        mostMs = Math.min(2 * mostMs, LONGEST_MS);
        return pause;
    }

    Duration after(AssetdException failure) {
        return LONG_PAUSES.getOrDefault(failure.code(), next());
    }

    void reset() {
        mostMs = FIRST_MS;
    }
}

package assetd;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The pauses between attempts to connect. */
final class Backoff {
    private static final long FIRST_MS = 20;
    private static final long LONGEST_MS = 500;

    private long mostMs = FIRST_MS;

    /** The chance spreads out the servers of a fleet. */
    Duration next() {
        Duration pause = Duration.ofMillis(ThreadLocalRandom.current().nextLong(mostMs / 2, mostMs));
        mostMs = Math.min(2 * mostMs, LONGEST_MS);
        return pause;
    }

    void reset() {
        mostMs = FIRST_MS;
    }
}

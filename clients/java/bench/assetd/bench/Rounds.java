package assetd.bench;

import java.util.Arrays;
import java.util.function.IntSupplier;

/** Times rounds of lookups. */
final class Rounds {
    private Rounds() {
    }

    /** Nanoseconds for a lookup. Checking the count that the round gives keeps the compiler from dropping them. */
    static double time(int lookups, IntSupplier round) {
        long start = System.nanoTime();
        if (round.getAsInt() != lookups) {
            throw new IllegalStateException("a lookup missed");
        }
        return (double) (System.nanoTime() - start) / lookups;
    }

    static double median(double[] times) {
        return Arrays.stream(times).sorted().toArray()[times.length / 2];
    }
}

package assetd;

import java.time.Duration;
import java.util.Set;

/** The {@link Options} in force. The stores are folded, and none means all. */
record Settings(Endpoint endpoint, String token, Set<String> stores, int cacheSize, Duration timeout,
        Duration heartbeat) {
    boolean follows(String foldedStore) {
        return stores.isEmpty() || stores.contains(foldedStore);
    }
}

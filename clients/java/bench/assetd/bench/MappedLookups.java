package assetd.bench;

import assetd.Assetd;
import assetd.Json;
import assetd.MappedReader;
import assetd.Snapshot;
import assetd.SnapshotStore;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Times a mapped reader's lookups against HashMap.get, in alternating rounds, and counts the bytes that they allocate.
 * The map is asked with its own key objects, whose hashes are kept, which is its best case.
 */
public final class MappedLookups {
    private static final int LOOKUPS = 1 << 17;
    /** For the ways that parse, which take far longer. */
    private static final int PARSES = 1 << 13;
    private static final int WARM_ROUNDS = 3;
    private static final int ROUNDS = 9;
    private static final int KEYS_PER_PACK = 10_000;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Map<String, IntPredicate> ways = new LinkedHashMap<>();
    private final byte[] room = new byte[4096];

    private MappedLookups(Snapshot whole, Snapshot withDelta, String[] all) {
        Map<String, byte[]> map = new HashMap<>();
        Arrays.stream(all).forEach(address -> map.put(address, whole.text(address).getBytes(StandardCharsets.UTF_8)));
        String[] addresses = new Random(1).ints(LOOKUPS, 0, all.length).mapToObj(i -> all[i]).toArray(String[]::new);
        int[] indexes = Arrays.stream(addresses).mapToInt(whole::indexOf).toArray();
        SnapshotStore blocks = whole.store("Bench");
        System.out.printf("%d keys, values of %.0f bytes, %s%n", all.length,
                map.values().stream().mapToInt(value -> value.length).average().orElse(0),
                whole.isShared() ? "mapped" : "a private copy");

        ways.put("HashMap.get", i -> map.get(addresses[i]) != null);
        ways.put("HashMap.get, and a copy", i -> copy(map.get(addresses[i])));
        ways.put("has(address)", i -> whole.has(addresses[i]));
        ways.put("has(address), with a delta", i -> withDelta.has(addresses[i]));
        ways.put("copy(address, array)", i -> whole.copy(addresses[i], room) > 0);
        ways.put("text(address)", i -> !whole.text(addresses[i]).isEmpty());
        ways.put("get(address)", i -> whole.get(addresses[i]).isObject());
        ways.put("isPlaceholder(index)", i -> !blocks.isPlaceholder(indexes[i]));
        ways.put("copy(index, array)", i -> blocks.copy(indexes[i], room) > 0);
        ways.put("text(index)", i -> !blocks.text(indexes[i]).isEmpty());
        ways.put("get(index)", i -> blocks.get(indexes[i]).isObject());
    }

    /** Takes the daemon's address and a number of keys. */
    public static void main(String[] arguments) {
        String[] all = IntStream.range(0, Integer.parseInt(arguments[1])).mapToObj("Bench:Block_%012d"::formatted)
                .toArray(String[]::new);
        try (Assetd assets = Assetd.connect(arguments[0])) {
            assets.packs().registerStore("Bench", Json.of(Map.of("path", "Bench", "indexed", true,
                    "builtin", Map.of("Unknown", Map.of()), "placeholder", "Unknown"))).join();
            for (int start = 0; start < all.length; start += KEYS_PER_PACK) {
                Map<String, Json> pack = new HashMap<>();
                IntStream.range(start, Math.min(all.length, start + KEYS_PER_PACK))
                        .forEach(i -> pack.put(all[i], block(i)));
                assets.packs().fill("mapped" + start, pack).join();
            }
            assets.call("SNAPSHOT.SAVE").join();
            try (MappedReader reader = MappedReader.connect(arguments[0])) {
                Snapshot whole = reader.sync().join();
                assets.packs().fill("delta", Map.of("Bench:Delta", block(0))).join();
                new MappedLookups(whole, reader.sync().join(), all).report();
            }
        }
    }

    /** About as large as a value in the world of scripts/bench. */
    private static Json block(int number) {
        List<Map<String, Object>> drops = IntStream.range(0, 10).mapToObj(drop -> Map.<String, Object>of(
                "Name", "Drop_%012d".formatted(number + drop), "Chance", drop / 10.0, "Quantity", drop)).toList();
        return Json.of(Map.of("Hardness", number % 10, "Description", "A block to look up.", "Yields", drops));
    }

    private boolean copy(byte[] value) {
        System.arraycopy(value, 0, room, 0, value.length);
        return true;
    }

    private void report() {
        List<String> names = List.copyOf(ways.keySet());
        double[][] nanos = new double[names.size()][ROUNDS];
        double[] allocated = new double[names.size()];
        for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
            for (int way = 0; way < names.size(); way++) {
                int count = names.get(way).startsWith("get(") ? PARSES : LOOKUPS;
                long before = THREADS.getCurrentThreadAllocatedBytes();
                nanos[way][Math.max(0, round)] = time(ways.get(names.get(way)), count);
                allocated[way] += round < 0 ? 0 : (double) (THREADS.getCurrentThreadAllocatedBytes() - before) / count;
            }
        }
        for (int way = 0; way < names.size(); way++) {
            System.out.printf("%-28s %7.0f ns %7.2f times %8.1f bytes%n", names.get(way), Rounds.median(nanos[way]),
                    Rounds.median(nanos[way]) / Rounds.median(nanos[0]), allocated[way] / ROUNDS);
        }
    }

    /** Each way pays for the same call of a lambda. */
    private static double time(IntPredicate way, int count) {
        return Rounds.time(count, () -> {
            int found = 0;
            for (int i = 0; i < count; i++) {
                found += way.test(i) ? 1 : 0;
            }
            return found;
        });
    }
}

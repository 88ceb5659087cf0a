package assetd.bench;

import assetd.Assetd;
import assetd.IndexTable;
import assetd.Json;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;

/** Times cached lookups against HashMap.get, with the same key objects in the same order, in alternating rounds. */
public final class Lookups {
    private static final int LOOKUPS = 1 << 20;
    private static final int WARM_ROUNDS = 20;
    private static final int ROUNDS = 41;

    private final Assetd assets;
    private final IndexTable table;
    private final Map<String, Json> map = new HashMap<>();
    private final String[] addresses;
    private final int[] indexes;

    private Lookups(Assetd assets, int count) {
        this.assets = assets;
        Map<String, Json> blocks = new HashMap<>();
        for (int i = 0; i < count; i++) {
            blocks.put("Block:Bench_" + i, Json.of(Map.of("Hardness", i % 10)));
        }
        assets.packs().fill("bench", blocks).join();
        table = assets.table("Block").ready().join();
        String[] all = blocks.keySet().toArray(new String[0]);
        Arrays.stream(all).forEach(address -> map.put(address, assets.fetch(address).join().orElseThrow()));
        addresses = new Random(1).ints(LOOKUPS, 0, count).mapToObj(i -> all[i]).toArray(String[]::new);
        indexes = Arrays.stream(addresses).mapToInt(address -> table.indexOf(address.split(":")[1])).toArray();
    }

    /** Takes the daemon's address and a number of keys. */
    public static void main(String[] arguments) {
        try (Assetd assets = Assetd.connect(arguments[0])) {
            new Lookups(assets, Integer.parseInt(arguments[1])).report();
        }
    }

    private void report() {
        IntSupplier[] ways = {this::fromMap, this::fromCache, this::fromTable};
        double[][] nanos = new double[ways.length][ROUNDS];
        for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
            for (int way = 0; way < ways.length; way++) {
                nanos[way][Math.max(0, round)] = Rounds.time(LOOKUPS, ways[way]);
            }
        }
        double[] medians = Arrays.stream(nanos).mapToDouble(Rounds::median).toArray();
        System.out.printf("%d keys: HashMap.get %.1f ns, Assetd.get %.1f ns (%.2f times), "
                + "IndexTable.get %.1f ns (%.2f times)%n",
                map.size(), medians[0], medians[1], medians[1] / medians[0], medians[2], medians[2] / medians[0]);
    }

    // Three loops and not one with a lambda, whose call would cost as much as what is measured.
    private int fromMap() {
        int found = 0;
        for (String address : addresses) {
            found += map.get(address) == null ? 0 : 1;
        }
        return found;
    }

    private int fromCache() {
        int found = 0;
        for (String address : addresses) {
            found += assets.get(address) == null ? 0 : 1;
        }
        return found;
    }

    private int fromTable() {
        int found = 0;
        for (int index : indexes) {
            found += table.get(index) == null ? 0 : 1;
        }
        return found;
    }
}

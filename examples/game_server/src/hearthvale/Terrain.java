package hearthvale;

import assetd.IndexTable;
import assetd.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One chunk of blocks, kept as indexes, as a saved world would have them. */
final class Terrain {
    private static final int BLOCKS = 16 * 16 * 16;
    private static final List<String> LAYERS = List.of("Granite", "Stone", "Copper_Ore", "Ice");

    private final IndexTable blocks;
    private final Consumer<String> say;
    private final Map<Integer, Double> lastHardness = new HashMap<>();
    private int[] chunk = {};
    private double totalHardness;

    Terrain(IndexTable blocks, Consumer<String> say) {
        this.blocks = blocks;
        this.say = say;
    }

    /** Looks every block up afresh, which is all that it takes to follow a modder's edits. */
    void tick() {
        if (chunk.length == 0 && blocks.size() > 0) {
            generate();
        }
        totalHardness = 0;
        for (int index : chunk) {
            Json block = blocks.get(index);
            // Only a daemon with another ledger could lack the index.
            double hardness = block == null ? 0 : block.get("Hardness").asDouble(0);
            totalHardness += hardness;
            Double before = lastHardness.put(index, hardness);
            if (before != null && before != hardness) {
                say.accept("the hardness of " + blocks.keyOf(index) + " went from " + before + " to " + hardness);
            }
        }
    }

    private void generate() {
        chunk = new int[BLOCKS];
        for (int at = 0; at < BLOCKS; at++) {
            // Air has index 0, and stands in for a block whose mod was never installed.
            chunk[at] = Math.max(0, blocks.indexOf(LAYERS.get(at * LAYERS.size() / BLOCKS)));
        }
    }

    @Override
    public String toString() {
        return chunk.length + " blocks of total hardness " + totalHardness;
    }
}

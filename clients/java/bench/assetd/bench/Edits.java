package assetd.bench;

import assetd.Assetd;
import assetd.IndexTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Saves Stone's file at a random moment between ticks, and counts the ticks until one sees Granite change. */
public final class Edits {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int EDITS = 100;

    private Edits() {
    }

    /** Takes the daemon's address and the path of Stone.json, which it overwrites. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (Assetd assets = Assetd.connect(arguments[0])) {
            IndexTable blocks = assets.table("Block").ready().join();
            int granite = blocks.indexOf("Granite");
            Random random = new Random(1);
            Map<Integer, Integer> editsByTicks = new TreeMap<>();
            for (int hardness = 100; hardness < 100 + EDITS; hardness++) {
                long lastTick = System.nanoTime();
                TimeUnit.NANOSECONDS.sleep(random.nextLong(TICK_NANOS));
                Files.writeString(Path.of(arguments[1]), "{\"Hardness\": " + hardness + "}");
                int ticks = 0;
                do {
                    ticks++;
                    TimeUnit.NANOSECONDS.sleep(lastTick + ticks * TICK_NANOS - System.nanoTime());
                } while (blocks.get(granite).get("Hardness").asInt(0) != hardness);
                editsByTicks.merge(ticks, 1, Integer::sum);
            }
            editsByTicks.forEach((ticks, edits) -> System.out.println(edits + " edits were seen by tick " + ticks));
        }
    }
}

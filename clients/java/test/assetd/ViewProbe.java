package assetd;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets a test in another language ask a live view. It takes an address, a store, and a file to keep the view in,
 * which may be empty.
 */
public final class ViewProbe {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final double NANOSECONDS_PER_MS = 1e6;

    private final long opened = System.nanoTime();
    private final LiveView<Json> view;
    private long longestTick;

    private ViewProbe(String address, String store, String kept) {
        view = LiveView.open(new Options(address).onError(error -> { }), store, json -> json,
                kept.isEmpty() ? ViewFiles.NONE : ViewFiles.keptIn(Path.of(kept)));
    }

    public static void main(String[] arguments) throws IOException {
        ViewProbe probe = new ViewProbe(arguments[0], arguments[1], arguments[2]);
        Lines.serve(words -> switch (words[0]) {
            case "tick" -> probe.tick();
            case "values" -> ViewStories.values(probe.view);
            case "load" -> probe.load();
            default -> throw new IllegalStateException("there is no request " + words[0]);
        });
        probe.view.close();
    }

    private Map<String, Object> tick() {
        ViewChanges changes = timeTick();
        Map<String, Object> answer = new HashMap<>(Map.of("connected", view.isConnected(), "added", changes.added(),
                "changed", changes.changed(), "removed", changes.removed()));
        answer.put("cursor", view.content().cursor().orElse(null));
        return answer;
    }

    private Map<String, Object> load() {
        if (!view.awaitContent(PATIENCE)) {
            throw new IllegalStateException("the view has no content: " + view.lastError());
        }
        timeTick();
        return Map.of("ms", (System.nanoTime() - opened) / NANOSECONDS_PER_MS, "count", view.content().size(),
                "longest_tick_ms", longestTick / NANOSECONDS_PER_MS);
    }

    private ViewChanges timeTick() {
        long start = System.nanoTime();
        ViewChanges changes = view.tick();
        longestTick = Math.max(longestTick, System.nanoTime() - start);
        return changes;
    }
}

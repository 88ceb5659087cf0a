package assetd;

import java.util.LinkedHashMap;
import java.util.Map;

/** Files that load together. It counts as loaded once each has loaded or failed. */
public final class Batch extends Held {
    Batch(Engine engine, Holding holding) {
        super(engine, holding);
    }

    /** From 0 to 1. It never waits, so a tick can draw it. */
    public double progress() {
        return info().get("progress").asDouble(0);
    }

    /** Why each failed, by path. At most the first thousand. */
    public Map<String, String> failures() {
        Map<String, String> reasons = new LinkedHashMap<>();
        for (Json failure : info().get("failed").elements()) {
            reasons.put(failure.get("path").asString(""), failure.get("error").asString(""));
        }
        return reasons;
    }
}

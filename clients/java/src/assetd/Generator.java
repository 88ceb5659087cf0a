package assetd;

import java.util.Map;

/** Makes assets from the assets of one store, as part of the commit that changes them. */
@FunctionalInterface
public interface Generator {
    /** All that one asset gives, by address. The commit waits for this, so it must not wait for a write. */
    Map<String, Json> generate(String key, Json value);
}

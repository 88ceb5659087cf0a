package assetd;

import java.util.List;

/**
 * How a {@link LiveView} differs from what it was before a tick. Each list is sorted by code point.
 *
 * @param changed with another value or another spelling, in the new spelling
 * @param refused with a new value that the decoder refused. Such a key is also in {@code removed} if the view had it
 */
public record ViewChanges(List<String> added, List<String> changed, List<String> removed, List<String> refused) {
    static final ViewChanges NONE = new ViewChanges(List.of(), List.of(), List.of(), List.of());

    public boolean isEmpty() {
        return added.isEmpty() && changed.isEmpty() && removed.isEmpty() && refused.isEmpty();
    }
}

package assetd;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which key each index of a store has, and which of those keys are gone. Immutable. */
final class Numbering {
    static final Numbering EMPTY = new Numbering(List.of(), new BitSet());

    private final List<String> keys;
    private final BitSet placeholders;
    /** Has each key as it is spelled too, which saves folding in the usual case. */
    private final Map<String, Integer> indexes = new HashMap<>();

    Numbering(List<String> keys, BitSet placeholders) {
        this.keys = keys;
        this.placeholders = placeholders;
        for (int index = 0; index < keys.size(); index++) {
            indexes.put(keys.get(index), index);
            indexes.put(Names.fold(keys.get(index)), index);
        }
    }

    int size() {
        return keys.size();
    }

    String keyAt(int index) {
        return index >= 0 && index < keys.size() ? keys.get(index) : null;
    }

    int indexOf(String key) {
        Integer index = indexes.get(key);
        return index == null ? indexes.getOrDefault(Names.fold(key), -1) : index;
    }

    boolean isPlaceholder(int index) {
        return index >= 0 && placeholders.get(index);
    }

    /** If so, a new value for the key leaves this numbering as it is. */
    boolean serves(String key) {
        int index = indexOf(key);
        return key.equals(keyAt(index)) && !isPlaceholder(index);
    }
}

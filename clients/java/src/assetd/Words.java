package assetd;

import java.util.ArrayList;
import java.util.List;

/** Builds commands. */
final class Words {
    private Words() {
    }

    /** The copy is made on the caller's thread, so a null is refused there, and later changes do not count. */
    static List<Object> of(List<?> first, Object[] rest) {
        List<Object> words = new ArrayList<>(first);
        for (Object word : rest) {
            words.add(word instanceof byte[] bytes ? bytes.clone() : word.toString());
        }
        return words;
    }
}

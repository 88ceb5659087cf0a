package assetd;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes a view's next table from JSON texts. A value that the last table has is not decoded again. */
final class ViewDecoder<T> {
    private final String store;
    private final Function<Json, ? extends T> decoder;
    private final Consumer<AssetdException> onRefusal;

    ViewDecoder(String store, Function<Json, ? extends T> decoder, Consumer<AssetdException> onRefusal) {
        this.store = store;
        this.decoder = decoder;
        this.onRefusal = onRefusal;
    }

    /** One generation, while it is being read. */
    final class Reading {
        private final ViewTable<T> last;
        private final ViewTable<T>.Draft draft;
        private final List<AssetdException> refusals = new ArrayList<>();

        private Reading(ViewTable<T> last, ViewTable<T> start) {
            this.last = last;
            draft = start.new Draft();
        }

        /** Throws IllegalArgumentException unless the text is JSON. */
        void put(String key, String text) {
            String folded = Names.fold(key);
            ViewTable.Entry<T> old = last.find(folded);
            boolean isKnown = old != null && old.key().equals(key) && old.text().equals(text);
            draft.put(folded, isKnown ? old : decode(key, text));
        }

        Reading putAll(Map<String, String> texts) {
            texts.forEach(this::put);
            return this;
        }

        void remove(String key) {
            draft.put(Names.fold(key), null);
        }

        /** Makes one report, or a decoder that suits no value would flood the log. */
        ViewTable<T> finish() {
            if (!refusals.isEmpty()) {
                onRefusal.accept(refusals.size() == 1 ? refusals.get(0)
                        : refusals.get(0).during("and " + (refusals.size() - 1) + " more"));
            }
            return draft.finish();
        }

        private ViewTable.Entry<T> decode(String key, String text) {
            Json json = Json.parse(text);
            try {
                T value = Objects.requireNonNull(decoder.apply(json), "the decoder gave null");
                return new ViewTable.Entry<>(key, text, value, null);
            } catch (OutOfMemoryError notTheValuesFault) {
                throw notTheValuesFault;
            } catch (Throwable e) {
                AssetdException refusal = new AssetdException(AssetdException.REFUSED,
                        store + ":" + key + ": " + (e instanceof Decoding.Mismatch ? e.getMessage() : e), e);
                refusals.add(refusal);
                return new ViewTable.Entry<>(key, text, null, refusal);
            }
        }
    }

    /** For all of a store. */
    Reading replace(ViewTable<T> last) {
        return new Reading(last, new ViewTable<>());
    }

    /** For what has changed. */
    Reading update(ViewTable<T> last) {
        return new Reading(last, last);
    }
}

package assetd;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;

/**
 * Lets a test in another language ask a mapped reader. It takes an address and a file, of which one may be empty.
 */
public final class Probe {
    private final MappedReader reader;
    private final Snapshot alone;

    private Probe(String address, String file) throws IOException {
        alone = address.isEmpty() ? Snapshot.map(Path.of(file)) : null;
        if (alone == null) {
            Options options = new Options(address).onError(error -> { });
            reader = file.isEmpty() ? MappedReader.connect(options) : MappedReader.connect(options, Path.of(file));
        } else {
            reader = null;
        }
    }

    public static void main(String[] arguments) throws IOException {
        Lines.serve(new Probe(arguments[0], arguments[1])::answer);
    }

    private Object answer(String[] words) {
        try {
            return switch (words[0]) {
                case "sync" -> sync();
                case "status" -> status();
                default -> look(snapshot(), words);
            };
        } catch (IllegalArgumentException wrongAddress) {
            return false;
        } catch (AssetdException e) {
            return Map.of("error", e.getMessage());
        }
    }

    private static Object look(Snapshot snapshot, String[] words) {
        return switch (words[0]) {
            case "get" -> snapshot.text(words[1]);
            case "index" -> snapshot.indexOf(words[1]) < 0 ? null : (Object) snapshot.indexOf(words[1]);
            case "key" -> snapshot.store(words[1]).keyOf(Integer.parseInt(words[2]));
            case "placeholder" -> snapshot.store(words[1]).isPlaceholder(Integer.parseInt(words[2]));
            case "keys" -> snapshot.store(words[1]).keys();
            case "tagged" -> snapshot.tagged(words[1]);
            case "has" -> snapshot.hasTag(words[1], words[2]);
            default -> throw new IllegalStateException("there is no request " + words[0]);
        };
    }

    private Snapshot snapshot() {
        return reader == null ? alone : reader.snapshot();
    }

    private Long sync() {
        try {
            return reader == null ? null : reader.sync().join().origin().generation();
        } catch (CompletionException notInTime) {
            return null;
        }
    }

    private Map<String, Object> status() {
        Snapshot snapshot = reader == null || reader.hasSnapshot() ? snapshot() : null;
        Map<String, Object> status = new HashMap<>();
        status.put("connected", reader != null && reader.isConnected());
        status.put("shared", snapshot != null && snapshot.isShared());
        status.put("generation", snapshot == null ? null : snapshot.origin().generation());
        return status;
    }
}

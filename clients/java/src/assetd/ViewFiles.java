package assetd;

import java.nio.file.Path;
import java.util.Objects;

/**
 * The files from which a {@link LiveView} starts while the daemon is down. Either may be null.
 *
 * @param kept the view writes itself to this file, so give each view its own
 * @param snapshot from {@code assetd snapshot}, and used only if there is no good kept view
 */
public record ViewFiles(Path kept, Path snapshot) {
    public static final ViewFiles NONE = new ViewFiles(null, null);

    public static ViewFiles keptIn(Path file) {
        return new ViewFiles(Objects.requireNonNull(file), null);
    }

    public static ViewFiles fromSnapshot(Path file) {
        return NONE.orSnapshot(file);
    }

    public ViewFiles orSnapshot(Path file) {
        return new ViewFiles(kept, Objects.requireNonNull(file));
    }
}

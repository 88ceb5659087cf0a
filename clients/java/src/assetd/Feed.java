package assetd;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The client's place in the server's history, and the changes that listeners have yet to hear. */
final class Feed {
    private final Settings settings;
    private final Callbacks callbacks;
    private final Consumer<Change> onChange;
    private final Listeners<Change> listeners;
    private final List<UnaryOperator<Change>> interests = new CopyOnWriteArrayList<>();
    private final List<Change> unannounced = new ArrayList<>();
    private String cursor;
    private boolean hasStarted;
    private volatile String ledgerId;

    Feed(Settings settings, Callbacks callbacks, Consumer<Change> onChange) {
        this.settings = settings;
        this.callbacks = callbacks;
        this.onChange = onChange;
        listeners = Listeners.ofChanges(callbacks);
    }

    /** For any thread. The interest gives the part of a change that the listener is to hear, or null. */
    Registration listen(UnaryOperator<Change> interest, Consumer<Change> listener) {
        interests.add(interest);
        Registration added = listeners.add(change -> Optional.ofNullable(interest.apply(change)).ifPresent(listener));
        AtomicBoolean isOpen = new AtomicBoolean(true);
        return () -> {
            added.close();
            if (isOpen.getAndSet(false)) {
                interests.remove(interest);
            }
        };
    }

    /** For any thread. Null until it is known. */
    String ledgerId() {
        return ledgerId;
    }

    /** Null until it is known. */
    String cursor() {
        return cursor;
    }

    void hear(Json message) {
        cursor = message.get("cursor").asString(null);
        add(new Change(message));
    }

    /** If the server is elsewhere than the messages have led, or does not say where, something was missed. */
    void arriveAt(String present, long generation, boolean isInDoubt) {
        if (hasStarted && (isInDoubt || present == null || !present.equals(cursor))) {
            add(Change.resync(generation));
        }
        hasStarted = true;
        cursor = present;
    }

    void seeLedger(String id) {
        String before = ledgerId;
        ledgerId = id;
        if (before != null && !before.equals(id)) {
            callbacks.report(AssetdException.otherLedger(before, id));
        }
    }

    int unannouncedCount() {
        return unannounced.size();
    }

    /** The addresses that some listener is about to hear of as loaded. */
    Stream<String> unannouncedLoads() {
        return unannounced.stream()
                .flatMap(change -> interests.stream().map(interest -> interest.apply(change)))
                .filter(Objects::nonNull).flatMap(change -> change.loaded().stream());
    }

    void announce(int count) {
        List<Change> oldest = unannounced.subList(0, count);
        oldest.forEach(listeners::post);
        oldest.clear();
    }

    private void add(Change change) {
        Change followed = settings.stores().isEmpty() ? change : change.about(settings::follows);
        if (followed != null) {
            unannounced.add(followed);
            onChange.accept(followed);
        }
    }
}

package assetd;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/**
 * Passes a view's content from the thread that reads it to the tick. Only the newest waits, with its differences
 * from what is shown already worked out, so a tick swaps one pointer and takes no lock.
 */
final class Handover<T> {
    private record State<T>(ViewContent<T> shown, ViewContent<T> newest, ViewChanges changes) {
        State(ViewContent<T> shown) {
            this(shown, shown, ViewChanges.NONE);
        }
    }

    private final AtomicReference<State<T>> state = new AtomicReference<>(new State<>(ViewContent.none()));
    private boolean isClosed;

    ViewContent<T> shown() {
        return state.get().shown();
    }

    ViewContent<T> newest() {
        return state.get().newest();
    }

    /** If a tick comes between, the comparison is made once more. Further ticks find nothing to change. */
    void offer(ViewContent<T> content) {
        state.updateAndGet(now -> new State<>(now.shown(), content, content.since(now.shown())));
        synchronized (this) {
            notifyAll();
        }
    }

    ViewChanges take() {
        return state.getAndUpdate(now -> now.shown() == now.newest() ? now : new State<>(now.newest())).changes();
    }

    synchronized boolean await(Predicate<ViewContent<T>> isWanted, Duration limit) {
        long start = System.nanoTime();
        try {
            while (!isWanted.test(newest())) {
                long left = TimeUnit.NANOSECONDS.convert(limit.minusNanos(System.nanoTime() - start));
                if (left <= 0 || isClosed) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    synchronized void close() {
        isClosed = true;
        notifyAll();
    }
}

package assetd;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Gives one listener its news in order and one at a time, however slow it is. Any thread may use it. */
final class Mailbox<T> {
    private static final int MAX_UNREAD = 1000;

    private final Executor executor;
    private final Consumer<T> listener;
    private final Consumer<AssetdException> onFailure;
    private final UnaryOperator<T> summary;
    private final Deque<T> unread = new ArrayDeque<>();
    private boolean isDelivering;
    private boolean isClosed;

    /** When too much is unread, the summary of the newest stands for all of it. */
    Mailbox(Executor executor, Consumer<T> listener, Consumer<AssetdException> onFailure, UnaryOperator<T> summary) {
        this.executor = executor;
        this.listener = listener;
        this.onFailure = onFailure;
        this.summary = summary;
    }

    void post(T news) {
        if (!addAndClaim(news)) {
            return;
        }
        try {
            executor.execute(this::deliver);
        } catch (RuntimeException e) {
            release();
            onFailure.accept(new AssetdException(AssetdException.CALLBACK, "the executor refused a listener", e));
        }
    }

    synchronized void close() {
        isClosed = true;
    }

    private synchronized boolean addAndClaim(T news) {
        boolean isFull = unread.size() >= MAX_UNREAD;
        if (isFull) {
            unread.clear();
        }
        unread.add(isFull ? summary.apply(news) : news);
        boolean wasIdle = !isDelivering;
        isDelivering = true;
        return wasIdle;
    }

    private synchronized void release() {
        isDelivering = false;
    }

    private synchronized T take() {
        isDelivering = !isClosed && !unread.isEmpty();
        return isDelivering ? unread.remove() : null;
    }

    private void deliver() {
        for (T news = take(); news != null; news = take()) {
            try {
                listener.accept(news);
            } catch (Throwable e) {
                onFailure.accept(new AssetdException(AssetdException.CALLBACK, "a listener threw " + e, e));
            }
        }
    }
}

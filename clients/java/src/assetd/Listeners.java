package assetd;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Those who listen to one kind of news. Any thread may use it. */
final class Listeners<T> {
    private final Callbacks callbacks;
    private final UnaryOperator<T> summary;
    private final List<Mailbox<T>> mailboxes = new CopyOnWriteArrayList<>();
    private final boolean isState;
    private T latest;

    private Listeners(Callbacks callbacks, UnaryOperator<T> summary, boolean isState) {
        this.callbacks = callbacks;
        this.summary = summary;
        this.isState = isState;
    }

    static Listeners<Change> ofChanges(Callbacks callbacks) {
        return new Listeners<>(callbacks, change -> Change.resync(change.generation()), false);
    }

    /** A newcomer hears the latest state first, so it cannot come too late. */
    static <T> Listeners<T> ofState(Callbacks callbacks) {
        return new Listeners<>(callbacks, state -> state, true);
    }

    synchronized Registration add(Consumer<T> listener) {
        Mailbox<T> mailbox = new Mailbox<>(callbacks.listenerExecutor(), news -> {
            if (!callbacks.isClosed()) {
                listener.accept(news);
            }
        }, callbacks::report, summary);
        mailboxes.add(mailbox);
        if (latest != null) {
            mailbox.post(latest);
        }
        return () -> {
            mailbox.close();
            mailboxes.remove(mailbox);
        };
    }

    synchronized void post(T news) {
        latest = isState ? news : null;
        mailboxes.forEach(mailbox -> mailbox.post(news));
    }
}

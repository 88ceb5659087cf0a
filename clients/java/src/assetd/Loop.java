package assetd;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The client's one thread for sockets and timers. Other threads may call only execute, start and stop. */
final class Loop implements Executor {
    /** So that a flood of tasks leaves the sockets their turn. */
    private static final int TASKS_PER_TURN = 4096;

    private record Timer(long due, Runnable task) {
    }

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Queue<Timer> timers = new PriorityQueue<>((a, b) -> Long.signum(a.due() - b.due()));
    private final Thread thread = new Thread(this::run, "assetd-loop");
    private final Consumer<Throwable> onFailure;
    private final Selector selector;
    private volatile boolean isStopped;

    Loop(Consumer<Throwable> onFailure) {
        this.onFailure = onFailure;
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void execute(Runnable task) {
        if (isStopped) {
            return;
        }
        tasks.add(task);
        if (Thread.currentThread() != thread) {
            selector.wakeup();
        }
    }

    void after(Duration delay, Runnable task) {
        timers.add(new Timer(System.nanoTime() + delay.toNanos(), task));
    }

    void every(Duration period, Runnable task) {
        after(period, () -> {
            every(period, task);
            task.run();
        });
    }

    SelectionKey watch(SelectableChannel channel, Runnable onReady) throws ClosedChannelException {
        return channel.register(selector, 0, onReady);
    }

    /** Runs the task as the last one, and waits for the thread's end. */
    void stop(Runnable last) {
        execute(() -> {
            isStopped = true;
            last.run();
        });
        try {
            if (Thread.currentThread() != thread) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try (selector) {
            while (!isStopped) {
                serveSockets();
                while (!timers.isEmpty() && timers.element().due() - System.nanoTime() <= 0) {
                    guard(timers.remove().task());
                }
                for (int i = 0; i < TASKS_PER_TURN && !isStopped && !tasks.isEmpty(); i++) {
                    guard(tasks.remove());
                }
            }
        } catch (IOException e) {
            onFailure.accept(e);
        }
    }

    private void serveSockets() throws IOException {
        if (!tasks.isEmpty()) {
            selector.selectNow();
        } else if (timers.isEmpty()) {
            selector.select();
        } else {
            selector.select(Math.max(0, TimeUnit.NANOSECONDS.toMillis(timers.element().due() - System.nanoTime())) + 1);
        }
        selector.selectedKeys().forEach(key -> guard((Runnable) key.attachment()));
        selector.selectedKeys().clear();
    }

    private void guard(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            onFailure.accept(e);
        }
    }
}

package assetd;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Starts a view from its files, and keeps the daemon's content in one. It writes on a thread of its own. */
final class ViewKeeper {
    private static final long SHORTEST_REST_NS = TimeUnit.SECONDS.toNanos(5);
    /** So that a large store or a slow disk is not written all the time. */
    private static final int REST_PER_WRITING = 20;

    private interface Loader<T> {
        ViewContent<T> load(Path file) throws IOException;
    }

    private final String store;
    private final ViewFiles files;
    private final Callbacks callbacks;
    private final Thread writer = Callbacks.newThread(this::writeUntilClosed, "assetd-keeper");
    private ViewContent<?> newest;
    private ViewContent<?> written;
    private boolean isClosed;
    private volatile AssetdException lastError;

    ViewKeeper(String store, ViewFiles files, Callbacks callbacks) {
        this.store = store;
        this.files = files;
        this.callbacks = callbacks;
        if (files.kept() != null) {
            writer.start();
        }
    }

    /** The content of the first good file, or none. */
    <T> ViewContent<T> recall(ViewDecoder<T> decoder) {
        ViewContent<T> content = load(files.kept(), file -> {
            KeptView kept = KeptView.read(file, store);
            return new ViewContent<>(decoder.replace(new ViewTable<>()).putAll(kept.texts()).finish(),
                    ViewContent.Origin.KEPT_FILE, kept.cursor(), null);
        });
        return content.exists() ? content : load(files.snapshot(), file -> {
            Snapshot snapshot = Snapshot.read(file);
            ViewDecoder<T>.Reading reading = decoder.replace(new ViewTable<>());
            snapshot.store(store).keys().forEach(key -> reading.put(key, snapshot.text(store + ":" + key)));
            return new ViewContent<>(reading.finish(), ViewContent.Origin.SNAPSHOT, null, null);
        });
    }

    synchronized void keep(ViewContent<?> content) {
        newest = content;
        notifyAll();
    }

    AssetdException lastError() {
        return lastError;
    }

    /** Waits for the last writing. */
    void close() {
        synchronized (this) {
            isClosed = true;
            notifyAll();
        }
        try {
            if (Thread.currentThread() != writer) {
                writer.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private <T> ViewContent<T> load(Path file, Loader<T> loader) {
        try {
            return file == null ? ViewContent.none() : loader.load(file);
        } catch (NoSuchFileException firstStart) {
            return ViewContent.none();
        } catch (AssetdException e) {
            lastError = e;
        } catch (IllegalArgumentException e) {
            lastError = new AssetdException(AssetdException.DAMAGED, file + " is not used: " + e.getMessage());
        } catch (IOException | RuntimeException | Error e) {
            lastError = new AssetdException(e instanceof OutOfMemoryError ? AssetdException.MEMORY
                    : AssetdException.DAMAGED, "cannot read " + file + ": " + e, e);
        }
        callbacks.report(lastError);
        return ViewContent.none();
    }

    private void writeUntilClosed() {
        try {
            long due = System.nanoTime();
            for (boolean isLast = false; !isLast;) {
                isLast = awaitWork(due);
                long start = System.nanoTime();
                write(unwritten());
                long end = System.nanoTime();
                due = end + Math.max(SHORTEST_REST_NS, REST_PER_WRITING * (end - start));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Says whether the view is closed. Until then, a new cursor alone is not worth a writing. */
    private synchronized boolean awaitWork(long due) throws InterruptedException {
        while (!isClosed && due - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, due - System.nanoTime());
        }
        while (!isClosed && (newest == null || written != null && written.table() == newest.table())) {
            wait();
        }
        return isClosed;
    }

    private synchronized ViewContent<?> unwritten() {
        return newest == written ? null : newest;
    }

    private void write(ViewContent<?> content) {
        try {
            if (content != null) {
                KeptView.write(files.kept(), store, content);
                written = content;
                lastError = null;
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            boolean isNews = lastError == null || !lastError.code().equals(AssetdException.UNKEPT);
            lastError = new AssetdException(AssetdException.UNKEPT, "cannot write " + files.kept() + ": " + e, e);
            if (isNews) {
                callbacks.reportEvenIfClosed(lastError);
            }
        }
    }
}

package assetd;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A view's own thread. It starts from a file if it can, reads the store with STORE.VALUES, and then follows it with
 * CHANGES.WAIT. It asks for the next change only when it has decoded the last, so nothing queues up.
 */
final class ViewFollower<T> {
    private static final String UNKNOWN_STORE = "ERR unknown store: ";

    private final String store;
    private final ViewLink link;
    private final ViewDecoder<T> decoder;
    private final Handover<T> handover;
    private final ViewKeeper keeper;
    private Contact contact;
    /** At first too, since a file's cursor does not prove its values. */
    private boolean mustRead = true;

    ViewFollower(String store, ViewLink link, ViewDecoder<T> decoder, Handover<T> handover, ViewKeeper keeper) {
        this.store = store;
        this.link = link;
        this.decoder = decoder;
        this.handover = handover;
        this.keeper = keeper;
    }

    void start() {
        Callbacks.newThread(this::run, "assetd-view").start();
    }

    AssetdException lastError() {
        return link.lastError();
    }

    void close() {
        link.close();
    }

    private void run() {
        handover.offer(keeper.recall(decoder));
        while (!link.isClosed()) {
            try {
                link.connect();
                follow();
            } catch (RuntimeException | Error failure) {
                recover(explain(AssetdException.of(failure)));
            }
        }
    }

    /** Ends only by throwing. */
    private void follow() {
        contact = link.beginContact();
        // Until it is in touch, the view wants to hear at once, also that nothing has changed.
        for (long waitMs = 1; true; waitMs = link.waitMs()) {
            ViewContent<T> last = handover.newest();
            ViewContent<T> next = mustRead ? null : readChanges(last, waitMs);
            if (next == null) {
                contact = link.beginContact();
                next = readStore(last);
                mustRead = false;
            }
            link.confirm();
            if (!last.isFollowed() || !last.cursor().equals(next.cursor())) {
                keeper.keep(next);
                handover.offer(next);
            }
        }
    }

    private ViewContent<T> readStore(ViewContent<T> last) {
        ViewDecoder<T>.Reading reading = decoder.replace(last.table());
        CompletableFuture<Map<String, String>> coming = link.ask("STORE.VALUES", store);
        Map<String, String> page;
        do {
            page = coming.join();
            Json next = Json.parse(page.get("next"));
            coming = next.isNull() ? null : link.ask("STORE.VALUES", store, next.asString(""));
            reading.putAll(JsonParser.split(page.get("values")));
        } while (coming != null);
        return finish(reading, page);
    }

    /** Null if the store must be read. */
    private ViewContent<T> readChanges(ViewContent<T> last, long waitMs) {
        Map<String, String> news =
                link.ask("CHANGES.WAIT", last.cursor().orElseThrow(), waitMs, "VALUES", "STORE", store).join();
        if (Json.parse(news.get("resync")).asBoolean(true)) {
            return null;
        }
        ViewDecoder<T>.Reading reading = decoder.update(last.table());
        JsonParser.split(news.get("values")).forEach((address, text) -> {
            String key = address.substring(address.indexOf(':') + 1);
            if (text.equals("null")) {
                reading.remove(key);
            } else {
                reading.put(key, text);
            }
        });
        ViewContent<T> next = finish(reading, news);
        // The changes do not tell an empty store from one that has gone.
        return !next.cursor().equals(last.cursor()) && next.table().isEmpty() && !exists() ? null : next;
    }

    private boolean exists() {
        return Futures.ifRefused(link.ask("STORE.VALUES", store).thenApply(page -> true), refusal -> false).join();
    }

    private ViewContent<T> finish(ViewDecoder<T>.Reading reading, Map<String, String> answer) {
        return new ViewContent<>(reading.finish(), ViewContent.Origin.DAEMON,
                Json.parse(answer.get("cursor")).asString(""), contact);
    }

    private void recover(AssetdException error) {
        mustRead |= !error.isLost();
        if (error.code().equals(AssetdException.NOSTORE)) {
            link.fail(error);
            handover.offer(ViewContent.none());
        }
        link.pause(error);
    }

    private AssetdException explain(AssetdException error) {
        if (error.getMessage().startsWith(UNKNOWN_STORE)) {
            return new AssetdException(AssetdException.NOSTORE, error.getMessage().substring(UNKNOWN_STORE.length()));
        }
        if (error.getCause() instanceof OutOfMemoryError) {
            return new AssetdException(AssetdException.MEMORY, "the heap has no room for a view of " + store, error);
        }
        return !error.isUnknownCommand() ? error : new AssetdException(AssetdException.UNSUPPORTED,
                link.endpoint() + " is an older assetd, which cannot serve a view", error);
    }
}

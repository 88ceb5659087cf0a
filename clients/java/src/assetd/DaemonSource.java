package assetd;

import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Reads from the daemon itself. */
final class DaemonSource implements Source {
    private final Link link;
    private final Feed feed;
    private final Set<String> stores;
    private boolean hasCaughtUp;

    DaemonSource(Link link, Feed feed, Set<String> stores) {
        this.link = link;
        this.feed = feed;
        this.stores = stores;
    }

    @Override
    public Link link() {
        return link;
    }

    @Override
    public String keyOf(String address) {
        return address;
    }

    @Override
    public CompletableFuture<Boolean> follow() {
        List<String> channels = stores.isEmpty() ? List.of("assets")
                : stores.stream().map(store -> "assets:" + store).toList();
        CompletableFuture<Void> subscribed = Futures.ifRefused(
                Futures.all(channels.stream().map(channel -> link.ask("SUBSCRIBE", channel)).toList()), refusal -> {
                    throw refusal.during("subscribing; Options.stores must name only what a confined token may read");
                });
        return subscribed.thenCompose(ignored -> link.ask("STATUS")).thenCompose(status -> {
            feed.seeLedger(status.json().get("ledger_id").asString(""));
            return askWhatWasMissed();
        }).thenApply(this::catchUp);
    }

    /** A message that comes before the answer to CHANGES.SINCE is in that answer too. */
    @Override
    public void hear(Json message) {
        if (hasCaughtUp) {
            feed.hear(message);
        }
    }

    @Override
    public CompletableFuture<Boolean> hasContent() {
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public CompletableFuture<Numbering> numberingOf(String store) {
        return link.ask("INDEX.TABLE", store).thenApply(Reply::json).thenApply(table -> {
            feed.seeLedger(table.get("id").asString(""));
            BitSet placeholders = new BitSet();
            table.get("placeholders").elements().forEach(index -> placeholders.set(index.asInt(0)));
            return new Numbering(table.get("keys").strings(), placeholders);
        });
    }

    private boolean catchUp(Json missed) {
        boolean isSameRun = feed.cursor() != null && !missed.isNull()
                && !missed.get("reason").asString("").equals("other-run");
        missed.get("changes").elements().forEach(feed::hear);
        // Several stores' messages share a cursor, so it cannot tell whether all of the last ones came.
        feed.arriveAt(missed.get("cursor").asString(null), missed.get("generation").asLong(0), stores.size() > 1);
        hasCaughtUp = true;
        return isSameRun;
    }

    /** Null for a confined token, which may not ask. */
    private CompletableFuture<Json> askWhatWasMissed() {
        CompletableFuture<Reply> missed =
                feed.cursor() == null ? link.ask("CHANGES.SINCE") : link.ask("CHANGES.SINCE", feed.cursor());
        return Futures.ifRefused(missed.thenApply(Reply::json), refusal -> Json.NULL);
    }
}

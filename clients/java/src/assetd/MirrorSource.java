package assetd;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads from a Redis or Valkey server into which a daemon publishes. */
final class MirrorSource implements Source {
    private static final String FORMAT = "1";
    /** What a replica says while it takes a new copy, or has lost its primary. */
    private static final List<String> PASSING_REFUSALS = List.of("LOADING", "MASTERDOWN");

    private final Link link;
    private final Feed feed;
    private final String prefix;
    private List<String> stores = List.of();
    private boolean hasCaughtUp;

    MirrorSource(Link link, Feed feed, String prefix) {
        this.link = link;
        this.feed = feed;
        this.prefix = prefix;
    }

    @Override
    public Link link() {
        return link;
    }

    @Override
    public String keyOf(String address) {
        return prefix + Names.canonical(address);
    }

    @Override
    public CompletableFuture<Boolean> follow() {
        return link.ask("SUBSCRIBE", "assets").thenCompose(subscribed -> hasContent()).thenApply(ignored -> false);
    }

    /** Until the cursor has been compared, a message would hide those that were missed before it. */
    @Override
    public void hear(Json message) {
        if (hasCaughtUp && message.get("prefix").asString("").equals(prefix)) {
            feed.hear(message);
        }
    }

    /** This read is tracked, so the client hears when the mirror is filled or emptied. */
    @Override
    public CompletableFuture<Boolean> hasContent() {
        CompletableFuture<Reply> summary =
                link.ask("HMGET", prefix + "assetd", "format", "ledger_id", "cursor", "generation", "stores");
        return Futures.ifRefused(summary.thenApply(reply -> adopt(reply.items())), refusal -> {
            if (!PASSING_REFUSALS.contains(refusal.code())) {
                throw refusal;
            }
            return false;
        });
    }

    @Override
    public CompletableFuture<Numbering> numberingOf(String store) {
        String folded = Names.fold(store);
        if (!stores.contains(folded)) {
            return CompletableFuture.failedFuture(
                    new AssetdException("ERR", "unknown store: the mirror has no store \"" + store + "\""));
        }
        return link.ask("HGETALL", prefix + folded + "#table")
                .thenCombine(link.ask("SMEMBERS", prefix + folded + "#placeholders"), MirrorSource::toNumbering);
    }

    private boolean adopt(List<Reply> summary) {
        hasCaughtUp = summary.stream().noneMatch(Reply::isNil);
        if (!summary.get(0).isNil() && !summary.get(0).text().equals(FORMAT)) {
            throw new AssetdException(AssetdException.PROTOCOL,
                    "the mirror has format " + summary.get(0) + ", and this client reads format " + FORMAT);
        }
        if (hasCaughtUp) {
            feed.seeLedger(summary.get(1).text());
            feed.arriveAt(summary.get(2).text(), summary.get(3).number(), false);
            stores = summary.get(4).json().strings().stream().map(Names::fold).toList();
        }
        return hasCaughtUp;
    }

    private static Numbering toNumbering(Reply table, Reply gone) {
        List<Reply> pairs = table.items();
        String[] keys = new String[pairs.size() / 2];
        for (int at = 0; at < pairs.size(); at += 2) {
            keys[(int) pairs.get(at).number()] = pairs.get(at + 1).text();
        }
        BitSet placeholders = new BitSet();
        gone.items().forEach(index -> placeholders.set((int) index.number()));
        return new Numbering(Arrays.asList(keys), placeholders);
    }
}

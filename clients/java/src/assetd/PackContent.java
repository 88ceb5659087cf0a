package assetd;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** What this client has put into one pack in memory. */
final class PackContent {
    /** Well within the daemon's default limit on a request, even at three bytes for each character. */
    private static final int CHARACTERS_PER_FILL = 4 << 20;

    private record Asset(String address, String json) {
    }

    private final String pack;
    /** By canonical address. */
    private final Map<String, Asset> assets = new LinkedHashMap<>();
    private final Set<String> due = new LinkedHashSet<>();

    PackContent(String pack) {
        this.pack = pack;
    }

    void put(String address, String json) {
        assets.put(Names.canonical(address), new Asset(address, json));
        due.remove(Names.canonical(address));
    }

    void remove(String address) {
        assets.remove(Names.canonical(address));
        due.remove(Names.canonical(address));
    }

    void markAllDue() {
        due.addAll(assets.keySet());
    }

    int dueCount() {
        return due.size();
    }

    CompletableFuture<Void> restore(Link link, BiConsumer<String, AssetdException> onRefusal) {
        return due.isEmpty() ? Futures.done() : fill(link, List.copyOf(due), onRefusal);
    }

    /** A fill is all or none, so halving it keeps one asset that no longer loads from taking the rest along. */
    private CompletableFuture<Void> fill(Link link, List<String> part, BiConsumer<String, AssetdException> onRefusal) {
        List<String> words = new ArrayList<>(List.of("PACK.FILL", pack));
        part.stream().map(assets::get).forEach(asset -> words.addAll(List.of(asset.address(), asset.json())));
        if (part.size() > 1 && words.stream().mapToLong(String::length).sum() > CHARACTERS_PER_FILL) {
            return fillHalves(link, part, onRefusal);
        }
        CompletableFuture<AssetdException> refused = Futures.ifRefused(link.await(words).thenApply(reply -> null),
                refusal -> refusal);
        return refused.thenCompose(refusal -> {
            if (refusal == null) {
                part.forEach(due::remove);
            } else if (part.size() > 1) {
                return fillHalves(link, part, onRefusal);
            } else {
                onRefusal.accept("the assets of " + Journal.packName(pack), refusal);
            }
            return Futures.done();
        });
    }

    private CompletableFuture<Void> fillHalves(Link link, List<String> part,
            BiConsumer<String, AssetdException> onRefusal) {
        int middle = part.size() / 2;
        return fill(link, part.subList(0, middle), onRefusal)
                .thenCompose(ignored -> fill(link, part.subList(middle, part.size()), onRefusal));
    }
}

package assetd;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** One commit, or a resync: word that anything may have changed, with no details. */
public final class Change {
    private final Json message;

    /** Takes a message of the channel {@code assets}, or of one store's. */
    Change(Json message) {
        this.message = message;
    }

    static Change resync(long generation) {
        return new Change(Json.of(Map.of("type", "resync", "generation", generation)));
    }

    public boolean isResync() {
        return message.get("type").asString("").equals("resync");
    }

    /** It starts again with each run of the daemon. 0 if the token may not know it. */
    public long generation() {
        return message.get("generation").asLong(0);
    }

    /** The addresses that are new or have another value. */
    public List<String> loaded() {
        return addresses("loaded");
    }

    /** The addresses that are no longer served. */
    public List<String> removed() {
        return addresses("removed");
    }

    /** The addresses that this commit affected and that have a failed layer. */
    public List<String> failed() {
        return addresses("failed");
    }

    /** All that the server said. */
    public Json message() {
        return message;
    }

    /** Each has the members of a message on that store's channel. */
    List<Json> stores() {
        return message.has("store") ? List.of(message) : message.get("stores").elements();
    }

    /** The part about the stores whose folded names pass, or null if there is none. */
    Change about(Predicate<String> isWanted) {
        List<Json> wanted = stores().stream().filter(store -> isWanted.test(Names.fold(nameOf(store)))).toList();
        if (wanted.isEmpty()) {
            return isResync() ? this : null;
        }
        return message.has("store") ? this : new Change(message.with("stores", wanted));
    }

    static String nameOf(Json store) {
        return store.get("store").asString("");
    }

    private List<String> addresses(String member) {
        return stores().stream()
                .flatMap(store -> store.get(member).strings().stream().map(key -> nameOf(store) + ":" + key))
                .toList();
    }

    @Override
    public String toString() {
        return message.toString();
    }
}

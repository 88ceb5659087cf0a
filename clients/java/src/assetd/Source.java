package assetd;

import java.util.concurrent.CompletableFuture;

/** What differs between reading from the daemon and from a mirror, for one session. */
interface Source {
    Link link();

    /** The key to send for an address, which is also the one that invalidations name. */
    String keyOf(String address);

    /** Subscribes, and tells the feed what it has missed. True if the daemon surely has not restarted. */
    CompletableFuture<Boolean> follow();

    void hear(Json message);

    /** While it is false, that a key is absent says nothing. */
    CompletableFuture<Boolean> hasContent();

    CompletableFuture<Numbering> numberingOf(String store);
}

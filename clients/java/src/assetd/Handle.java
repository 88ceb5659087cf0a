package assetd;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One model, texture, sound or other file, held by this client. */
public final class Handle extends Held {
    private final Media media;
    private final Holding holding;

    Handle(Engine engine, Media media, Holding holding) {
        super(engine, holding);
        this.media = media;
        this.holding = holding;
    }

    /** A mesh's buffer, a texture's pixels, or the bytes. It waits for them to load. */
    public CompletableFuture<byte[]> read() {
        return download();
    }

    /** A part of the same, for data that is larger than one reply may be. */
    public CompletableFuture<byte[]> read(long offset, int length) {
        return download(offset, length);
    }

    private CompletableFuture<byte[]> download(Object... range) {
        return media.download(link -> holding.opening().thenCompose(
                id -> link.await(Words.of(List.of("MEDIA.READ", id), range)))).thenApply(Reply::bytes);
    }
}

package assetd;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The files under {@code Common/}. No method waits. Options are those of the command, such as "PIXELS". */
public final class Media {
    private final Engine engine;

    Media(Engine engine) {
        this.engine = engine;
    }

    public Handle load(String path, String... options) {
        return new Handle(engine, this, holding(false, Words.of(List.of("MEDIA.LOAD", path), unblocking(options))));
    }

    /** An asset that has no file. The client keeps the bytes, to store them again after an outage. */
    public Handle store(String path, byte[] bytes, String... options) {
        return new Handle(engine, this,
                holding(false, Words.of(List.of("MEDIA.STORE", path, bytes.clone()), unblocking(options))));
    }

    public Batch batch(Collection<String> paths, String... options) {
        Object[] create = Words.of(List.of("BATCH.NEW"), unblocking(options)).toArray();
        Object[] members = List.copyOf(paths).toArray();
        return new Batch(engine, new Holding(engine.callbacks(), true,
                link -> link.ask(create).thenCompose(batch -> fill(link, batch.number(), members))));
    }

    /** Every file that a scene and its sub-scenes name. */
    public Batch preload(String scene) {
        return new Batch(engine, holding(true, List.of("SCENE.PRELOAD", scene)));
    }

    /** Any file as it is, with no handle. */
    public CompletableFuture<Optional<byte[]>> file(String path) {
        List<String> words = List.of("FILE.GET", path);
        return download(link -> link.await(words))
                .thenApply(reply -> reply.isNil() ? Optional.empty() : Optional.of(reply.bytes()));
    }

    CompletableFuture<Reply> download(Function<Link, CompletableFuture<Reply>> request) {
        return engine.callbacks().promise(() -> engine.failAfterTimeout(engine.holdings().session()).thenCompose(
                session -> session.isMirror() ? CompletableFuture.failedFuture(Session.mirrorRefusal())
                        : request.apply(session.downloads())));
    }

    private Holding holding(boolean isBatch, List<?> words) {
        return new Holding(engine.callbacks(), isBatch, link -> link.ask(words.toArray()).thenApply(Reply::number));
    }

    private static CompletableFuture<Long> fill(Link link, long batch, Object[] paths) {
        if (paths.length == 0) {
            return CompletableFuture.completedFuture(batch);
        }
        CompletableFuture<Reply> added = link.ask(Words.of(List.of("BATCH.ADD", batch), paths).toArray());
        return Futures.ifRefused(added.thenApply(handles -> batch), refusal -> {
            link.ask("MEDIA.RELEASE", batch);
            throw refusal;
        });
    }

    private static Object[] unblocking(String[] options) {
        for (String option : options) {
            if (option.equalsIgnoreCase("WAIT") || option.equalsIgnoreCase("LEASE")) {
                throw new IllegalArgumentException(option + " is not needed: use loaded() and close()");
            }
        }
        return options;
    }
}

package assetd;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Feeds one {@link Generator}, on a connection of its own in each session. */
final class GeneratorRunner implements Registration {
    private final Engine engine;
    private final Callbacks callbacks;
    private final String store;
    private final String pack;
    private final Generator generator;
    private final Journal.Step step;

    GeneratorRunner(Engine engine, String store, String pack, Generator generator) {
        this.engine = engine;
        this.store = store;
        this.pack = pack;
        this.generator = generator;
        callbacks = engine.callbacks();
        step = new Journal.Step(Journal.packName(pack), this::start, true, null);
    }

    CompletableFuture<Registration> register(Session session) {
        return start(session).thenApply(ignored -> {
            engine.journal().put(step);
            return this;
        });
    }

    /** The pack stays, until it is removed or the daemon ends. */
    @Override
    public void close() {
        callbacks.loop().execute(() -> {
            if (retire()) {
                engine.commands().once(session -> session.commands().await(List.of("GENERATE.UNREGISTER", pack)));
            }
        });
    }

    /** Whether it was still in force. */
    private boolean retire() {
        boolean isInForce = engine.journal().find(step.name()) == step;
        if (isInForce) {
            engine.journal().forget(step.name());
        }
        return isInForce;
    }

    /**
     * Asking for a batch starts a commit. The first request has a time limit only so that its answer shows the
     * daemon to have seen it. A RELOAD then waits behind that commit.
     */
    private CompletableFuture<?> start(Session session) {
        return session.openLink().thenCompose(link -> link.ask("GENERATE.REGISTER", store, pack)
                .thenCompose(registered -> link.await(List.of("GENERATE.NEXT", pack, 1)))
                .whenComplete((first, failure) -> {
                    if (failure != null) {
                        link.close(AssetdException.of(failure));
                    } else if (first.isNil()) {
                        awaitBatch(link);
                    } else {
                        answer(link, first);
                    }
                }))
                .thenCompose(first -> Futures.ifRefused(session.commands().await(List.of("RELOAD")), refusal -> null));
    }

    private void awaitBatch(Link link) {
        Futures.ifRefused(link.await(List.of("GENERATE.NEXT", pack)), refusal -> null).thenAccept(batch -> {
            if (batch != null && !batch.isNil()) {
                answer(link, batch);
                return;
            }
            AssetdException ending = new AssetdException(AssetdException.CLOSED,
                    "the generator of the pack " + pack + " was taken over or unregistered");
            link.close(ending);
            if (retire()) {
                callbacks.report(ending);
            }
        });
    }

    private void answer(Link link, Reply request) {
        Json batch = request.json();
        long number = batch.get("batch").asLong(0);
        CompletableFuture.supplyAsync(() -> generateAll(batch.get("assets")), callbacks.workers())
                .thenComposeAsync(outputs -> reply(link, number, outputs), callbacks.loop())
                // A refused answer leaves the batch open, and the commit waiting.
                .thenCompose(isOver -> isOver ? CompletableFuture.completedFuture(true) : reply(link, number, "{}"))
                .thenRun(() -> awaitBatch(link));
    }

    /** Whether the batch is over. */
    private CompletableFuture<Boolean> reply(Link link, long batch, String outputs) {
        return Futures.ifRefused(link.await(List.of("GENERATE.REPLY", pack, batch, outputs)).thenApply(ok -> true),
                refusal -> {
                    callbacks.report(refusal.during("generating the pack " + pack));
                    return !refusal.code().equals("INVALID");
                });
    }

    /** Off the loop. */
    private String generateAll(Json assets) {
        Map<String, Json> outputs = new LinkedHashMap<>();
        assets.members().forEach((key, value) -> {
            try {
                outputs.put(key, Json.of(Objects.requireNonNull(generator.generate(key, value))));
            } catch (Throwable e) {
                callbacks.report(new AssetdException(AssetdException.CALLBACK,
                        "the generator of the pack " + pack + " threw " + e + " for " + key, e));
            }
        });
        return Json.of(outputs).toString();
    }
}

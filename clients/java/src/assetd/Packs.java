package assetd;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Changes the content. Each future completes once this client's own lookups see the change, with the daemon's
 * summary of the commit. Registrations wait for the daemon however long, and are repeated after its restart.
 * Writes are sent at most once.
 */
public final class Packs {
    private static final List<String> LIST_PACKS = List.of("PACK.LIST");

    private final Engine engine;
    private final Journal journal;

    Packs(Engine engine) {
        this.engine = engine;
        journal = engine.journal();
    }

    /** A write. The options are those of ASSET.PUT, such as {@code "IFVERSION", version}. */
    public CompletableFuture<Json> put(String pack, String address, Json value, String... options) {
        String json = value.toString();
        return write(Words.of(List.of("ASSET.PUT", pack, address, json), options),
                () -> editContent(pack, content -> content.put(address, json)));
    }

    /** A write. */
    public CompletableFuture<Json> delete(String pack, String address, String... options) {
        return write(Words.of(List.of("ASSET.DEL", pack, address), options),
                () -> editContent(pack, content -> content.remove(address)));
    }

    /** A registration: a pack in memory. What this client then puts into it is restored with it. */
    public CompletableFuture<Json> create(String pack) {
        return register(List.of("PACK.CREATE", pack), () -> rememberInMemory(pack));
    }

    /** A registration: puts assets, by address, into a pack in memory, all or none. Creates it if need be. */
    public CompletableFuture<Json> fill(String pack, Map<String, Json> assets) {
        Map<String, String> texts = new LinkedHashMap<>();
        assets.forEach((address, value) -> texts.put(address, value.toString()));
        Object[] pairs = texts.entrySet().stream().flatMap(pair -> Stream.of(pair.getKey(), pair.getValue())).toArray();
        return texts.isEmpty() ? create(pack) : register(Words.of(List.of("PACK.FILL", pack), pairs), () -> {
            rememberInMemory(pack);
            editContent(pack, content -> texts.forEach(content::put));
        });
    }

    /** A registration: the folder or archive at a path on the daemon's machine. */
    public CompletableFuture<Json> add(String path) {
        List<String> words = List.of("PACK.ADD", path);
        return engine.register(session -> {
            Link link = session.commands();
            CompletableFuture<Reply> before = link.await(LIST_PACKS);
            return link.await(words).thenCombine(link.await(LIST_PACKS), (summary, after) -> {
                journal.put(step(Journal.packName(nameOfAdded(path, before.join().json(), after.json())), words, null));
                return summary.json();
            });
        });
    }

    /** A write. A mod that is removed so is removed again after a restart. */
    public CompletableFuture<Json> remove(String pack) {
        List<String> words = List.of("PACK.REMOVE", pack);
        String name = Journal.packName(pack);
        return write(words, () -> {
            boolean isInMemory = contentOf(pack) != null;
            journal.forget(name);
            if (!isInMemory) {
                // A refusal means that the pack is not there, which is the aim.
                journal.put(new Journal.Step(name,
                        session -> Futures.ifRefused(session.commands().await(words), refusal -> null), false, null));
            }
        });
    }

    /** A registration. The settings are those of a store in assetd.yaml. */
    public CompletableFuture<Json> registerStore(String store, Json settings) {
        List<String> words = List.of("STORE.REGISTER", store, settings.toString());
        return register(words, () -> journal.put(step(Journal.storeName(store), words, null)));
    }

    /** A write. */
    public CompletableFuture<Json> unregisterStore(String store) {
        return write(List.of("STORE.UNREGISTER", store), () -> journal.forget(Journal.storeName(store)));
    }

    /** A registration, which completes once the whole store has been through the generator. */
    public CompletableFuture<Registration> generate(String store, String pack, Generator generator) {
        return engine.register(new GeneratorRunner(engine, store, pack, generator)::register);
    }

    private CompletableFuture<Json> write(List<?> words, Runnable onAccepted) {
        return engine.write(words, onAccepted).thenApply(Reply::json);
    }

    private CompletableFuture<Json> register(List<?> words, Runnable onAccepted) {
        return engine.register(session -> session.commands().await(words).thenApply(summary -> {
            onAccepted.run();
            return summary.json();
        }));
    }

    private void rememberInMemory(String pack) {
        if (contentOf(pack) == null) {
            journal.forget(Journal.packName(pack));
            journal.put(step(Journal.packName(pack), List.of("PACK.CREATE", pack), new PackContent(pack)));
        }
    }

    private PackContent contentOf(String pack) {
        Journal.Step step = journal.find(Journal.packName(pack));
        return step == null ? null : step.content();
    }

    private void editContent(String pack, Consumer<PackContent> edit) {
        PackContent content = contentOf(pack);
        if (content != null) {
            edit.accept(content);
        }
    }

    private static Journal.Step step(String name, List<String> words, PackContent content) {
        return new Journal.Step(name, session -> session.commands().await(words), false, content);
    }

    /**
     * A pack is added by path and removed by name, and the daemon does not say which name a path has. Links may
     * change the path, and the pack may have been there before, so either sign will do.
     */
    private static String nameOfAdded(String path, Json before, Json after) {
        Predicate<Json> hasFileName = pack -> fileNameOf(pack.get("path").asString("")).equals(fileNameOf(path));
        Predicate<Json> isNew = pack -> !before.elements().contains(pack);
        return Stream.of(hasFileName.and(isNew), isNew, hasFileName)
                .flatMap(sign -> after.elements().stream().filter(sign))
                .findFirst().orElse(Json.NULL).get("name").asString(path);
    }

    private static String fileNameOf(String path) {
        return path.replaceAll("/+$", "").replaceAll(".*/", "");
    }
}

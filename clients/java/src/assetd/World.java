package assetd;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A named set of entities in the daemon's memory. It ends with the daemon, and is not restored. */
public final class World {
    private final Engine engine;
    private final String name;

    World(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
    }

    /** Replaces all but the persistent entities with a scene, and gives the id of its root. */
    public CompletableFuture<Long> load(String scene) {
        return send("SCENE.LOAD", scene).thenApply(Reply::number);
    }

    /** Adds a scene at a position, and gives the id of its root. */
    public CompletableFuture<Long> instantiate(String scene, double x, double y, double z) {
        return send("SCENE.INSTANTIATE", scene, Json.of(List.of(x, y, z))).thenApply(Reply::number);
    }

    /** A write, with the options of ASSET.PUT. The client does not restore it, even in a pack in memory. */
    public CompletableFuture<Json> save(String pack, String scene, String... options) {
        return engine.write(Words.of(List.of("SCENE.SAVE", name, pack, scene), options), () -> { })
                .thenApply(Reply::json);
    }

    /** {@link Json#NULL} if there is no such world. */
    public CompletableFuture<Json> info() {
        return send("WORLD.INFO").thenApply(Reply::json);
    }

    /** Whether there was one. */
    public CompletableFuture<Boolean> drop() {
        return send("WORLD.DROP").thenApply(reply -> reply.number() > 0);
    }

    /** The entity may have {@code name}, {@code parent}, {@code enabled} and {@code components}. */
    public CompletableFuture<Long> spawn(Json entity) {
        return send("ENTITY.SPAWN", entity).thenApply(Reply::number);
    }

    /** {@link Json#NULL} if there is no such entity. */
    public CompletableFuture<Json> entity(long id) {
        return send("ENTITY.GET", id).thenApply(Reply::json);
    }

    /** How many went: it and its subtree. */
    public CompletableFuture<Long> despawn(long id) {
        return send("ENTITY.DESPAWN", id).thenApply(Reply::number);
    }

    public CompletableFuture<Void> move(long id, double x, double y, double z) {
        return Futures.discard(send("ENTITY.MOVE", id, "POSITION", Json.of(List.of(x, y, z))));
    }

    /** The parent 0 is the top. */
    public CompletableFuture<Void> reparent(long id, long parent) {
        return Futures.discard(send("ENTITY.MOVE", id, "PARENT", parent));
    }

    public CompletableFuture<Void> setEnabled(long id, boolean isEnabled) {
        return Futures.discard(send(isEnabled ? "ENTITY.ENABLE" : "ENTITY.DISABLE", id));
    }

    /** Replaces any component of that type. */
    public CompletableFuture<Void> addComponent(long id, String type, Json fields) {
        return Futures.discard(send("ENTITY.ADD", id, type, fields));
    }

    /** Whether it had one. */
    public CompletableFuture<Boolean> removeComponent(long id, String type) {
        return send("ENTITY.REMOVE", id, type).thenApply(reply -> reply.number() > 0);
    }

    /** The terms are those of ENTITY.QUERY, such as {@code "Transform", "WITHOUT", "PointLight"}. */
    public CompletableFuture<List<Long>> query(String... terms) {
        return send("ENTITY.QUERY", (Object[]) terms)
                .thenApply(ids -> ids.items().stream().map(Reply::number).toList());
    }

    public Reference component(long id, String type) {
        return new Reference(engine, "component:" + name + "/" + id + "/" + type);
    }

    private CompletableFuture<Reply> send(String command, Object... arguments) {
        return engine.send(Words.of(List.of(command, name), arguments));
    }
}

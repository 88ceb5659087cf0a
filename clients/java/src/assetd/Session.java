package assetd;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The connections between one greeting and the next outage. They fall together, so there is one way to recover.
 * A command that blocks holds up its connection, which is why there are several.
 */
final class Session {
    private final Loop loop;
    private final Settings settings;
    private final Consumer<AssetdException> onBreak;
    private final List<Link> links = new ArrayList<>();
    private Link lookups;
    private Link commands;
    private Link handles;
    private Link downloads;
    private AssetdException ending;

    Session(Loop loop, Settings settings, Consumer<AssetdException> onBreak) {
        this.loop = loop;
        this.settings = settings;
        this.onBreak = onBreak;
    }

    CompletableFuture<Void> open() {
        lookups = newLink();
        return greet(lookups).thenCompose(hello -> isDaemon(lookups)).thenCompose(isDaemon -> {
            if (!isDaemon) {
                return Futures.done();
            }
            commands = newLink();
            handles = newLink();
            downloads = newLink();
            return Futures.all(List.of(greet(commands), greet(handles), greet(downloads)));
        });
    }

    boolean isMirror() {
        return commands == null;
    }

    static AssetdException mirrorRefusal() {
        return new AssetdException(AssetdException.MIRROR,
                "a mirror has only values, tags and indexes; connect to the daemon for anything else");
    }

    /** For cached reads, invalidations and changes. Nothing on it blocks. */
    Link lookups() {
        return lookups;
    }

    /** For writes and all other commands, in their order. */
    Link commands() {
        return commands;
    }

    /** Owns the references to media. Nothing on it blocks. */
    Link handles() {
        return handles;
    }

    /** For the bytes of media, which are large and may wait for a decoder. */
    Link downloads() {
        return downloads;
    }

    CompletableFuture<Link> openLink() {
        Link link = newLink();
        return greet(link).thenApply(hello -> link);
    }

    void beat() {
        links.removeIf(Link::isClosed);
        List.copyOf(links).forEach(Link::beat);
    }

    void close(AssetdException reason) {
        ending = new AssetdException(AssetdException.LOST, "the connection ended before the answer came", reason);
        List.copyOf(links).forEach(link -> link.close(ending));
    }

    private Link newLink() {
        if (ending != null) {
            throw ending;
        }
        Link link = new Link(loop, settings.endpoint(), onBreak);
        links.add(link);
        return link;
    }

    /** Nothing else is sent until this is answered, or a wrong token would leave it to run without one. */
    private CompletableFuture<Reply> greet(Link link) {
        Endpoint endpoint = settings.endpoint();
        CompletableFuture<Reply> hello = settings.token() == null && !endpoint.namesUser() ? link.ask("HELLO", 3)
                : link.ask("HELLO", 3, "AUTH", endpoint.user(), Objects.requireNonNullElse(settings.token(), ""));
        return endpoint.database() == 0 ? hello : hello.thenCompose(reply -> link.ask("SELECT", endpoint.database()));
    }

    /** HELLO cannot tell, since the daemon may answer it as Redis. Only a Redis server's ACL refuses INFO. */
    static CompletableFuture<Boolean> isDaemon(Link link) {
        return Futures.ifRefused(
                link.ask("INFO", "server").thenApply(info -> info.text().contains("server_name:assetd")),
                refusal -> false);
    }
}

package hearthvale;

import assetd.Assetd;
import assetd.Options;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A game server for the example game. One thread runs the ticks and the listeners, and never waits for assetd. */
public final class GameServer {
    private static final int TICKS_PER_SECOND = 20;
    // Not TCP, where building a world would need the token.
    private static final String EXAMPLE_SOCKET = "unix:examples/.assetd/assetd.sock";

    private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
    private final Assetd assets;
    private final Level level;
    private final Terrain terrain;
    private long tick;

    private GameServer(String address) {
        assets = Assetd.connect(new Options(address).executor(inbox::add)
                .onError(error -> inbox.add(() -> say(error.getMessage()))));
        level = new Level(assets, inbox::add, this::say);
        terrain = new Terrain(assets.table("Block"), this::say);
        assets.onConnection(isUp -> say(isUp ? "assetd is up" : "assetd is down; playing on from the cache"));
    }

    public static void main(String[] arguments) {
        GameServer server = new GameServer(arguments.length > 0 ? arguments[0] : EXAMPLE_SOCKET);
        Executors.newSingleThreadScheduledExecutor()
                .scheduleAtFixedRate(server::tick, 0, 1000 / TICKS_PER_SECOND, TimeUnit.MILLISECONDS);
    }

    private void tick() {
        tick++;
        for (Runnable task = inbox.poll(); task != null; task = inbox.poll()) {
            task.run();
        }
        level.tick();
        if (level.isOpen()) {
            terrain.tick();
        }
        if (tick % TICKS_PER_SECOND == 0) {
            say(terrain + ", assetd " + (assets.isConnected() ? "up" : "down"));
        }
    }

    private void say(String news) {
        System.out.println("tick " + tick + ": " + news);
    }
}

package assetd;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Runs one story, such as CacheStories.servesValues. The story asks pytest for all that happens outside the client,
 * by a line of JSON on standard output, and waits for a line in answer.
 */
public final class Stage {
    private static final int PATIENCE_SECONDS = 30;

    private final BufferedReader answers = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    private final BlockingQueue<AssetdException> errors = new LinkedBlockingQueue<>();
    private final String address;

    private Stage(String address) {
        this.address = address;
    }

    /** No thread of an unclosed client may keep the JVM alive. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        String[] story = arguments[0].split("\\.");
        Stage stage = new Stage(arguments[1]);
        Class.forName("assetd." + story[0]).getDeclaredMethod(story[1], Stage.class).invoke(null, stage);
        poll(() -> Thread.getAllStackTraces().keySet().stream()
                .allMatch(thread -> thread.isDaemon() || thread == Thread.currentThread()));
        stage.ask("finish");
    }

    Options options() {
        return new Options(address).onError(errors::add);
    }

    Assetd connect() {
        return connect(options());
    }

    Assetd connect(Options options) {
        Assetd assets = Assetd.connect(options);
        awaitConnection(assets, true);
        return assets;
    }

    Json ask(Object... words) {
        byte[] line = (Json.of(Arrays.asList(words)) + "\n").getBytes(StandardCharsets.UTF_8);
        System.out.write(line, 0, line.length);
        System.out.flush();
        try {
            return Json.parse(answers.readLine());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns once the daemon has committed it. */
    void edit(String key, int hardness) {
        ask("edit", key, block(hardness));
    }

    void kill(Assetd assets) {
        ask("kill");
        awaitConnection(assets, false);
    }

    void start(Assetd assets) {
        ask("start");
        awaitConnection(assets, true);
    }

    AssetdException awaitError(String code) {
        return next(errors, error -> error.code().equals(code));
    }

    static void awaitConnection(Assetd assets, boolean isUp) {
        awaitState(assets::onConnection, isUp);
    }

    static void awaitState(Function<Consumer<Boolean>, Registration> listen, boolean isUp) {
        BlockingQueue<Boolean> states = new LinkedBlockingQueue<>();
        Registration listening = listen.apply(states::add);
        next(states, state -> state == isUp);
        listening.close();
    }

    /** Looks again after each change. */
    static void until(Assetd assets, BooleanSupplier condition) {
        BlockingQueue<Change> changes = changesOf(assets);
        while (!condition.getAsBoolean()) {
            next(changes);
        }
    }

    /** For a state that no listener tells of. */
    static void poll(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            expect(true, System.nanoTime() - start < TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS));
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
    }

    static BlockingQueue<Change> changesOf(Assetd assets) {
        BlockingQueue<Change> changes = new LinkedBlockingQueue<>();
        assets.onChange(changes::add);
        return changes;
    }

    static <T> T next(BlockingQueue<T> queue) {
        return next(queue, any -> true);
    }

    static <T> T next(BlockingQueue<T> queue, Predicate<T> isWanted) {
        try {
            while (true) {
                T news = Objects.requireNonNull(queue.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "waited in vain");
                if (isWanted.test(news)) {
                    return news;
                }
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static <T> T await(CompletableFuture<T> future) {
        return future.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }

    static void expect(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError("expected " + expected + ", but got " + actual);
        }
    }

    static void expectFailure(String code, CompletableFuture<?> future) {
        try {
            throw new AssertionError("expected " + code + ", but got " + await(future));
        } catch (CompletionException e) {
            expect(code, AssetdException.of(e).code());
        }
    }

    static AssetdException expectThrown(String code, Callable<?> call) {
        try {
            throw new AssertionError("expected " + code + ", but got " + call.call());
        } catch (Exception e) {
            expect(code, AssetdException.of(e).code());
            return AssetdException.of(e);
        }
    }

    static void expectRejected(Runnable misuse) {
        try {
            misuse.run();
        } catch (IllegalArgumentException expected) {
            return;
        }
        throw new AssertionError("it was accepted");
    }

    /** Single quotes stand for double ones. */
    static Json json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    static Json block(int hardness) {
        return json("{'Hardness': " + hardness + "}");
    }

    static int hardness(Json block) {
        return block.get("Hardness").asInt(-1);
    }

    static int fetchHardness(Assetd assets, String address) {
        return hardness(await(assets.fetch(address)).orElseThrow());
    }
}

package assetd;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Sends commands in the order of their calls, and decides what an outage does to each. */
final class Commands {
    /** Or a registration that makes the daemon hang up would do so for ever. */
    private static final int MAX_ATTEMPTS = 3;

    private enum Kind {
        /** Sent at most once, and pipelined. */
        PLAIN,
        /** Waits for the daemon however long, and is sent again if its answer is lost. */
        REGISTRATION,
        /** Goes first, and belongs to its session. */
        REPLAY
    }

    private static final class Command<T> {
        private final Kind kind;
        private final Function<Session, CompletableFuture<T>> action;
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private int attempts;

        Command(Kind kind, Function<Session, CompletableFuture<T>> action) {
            this.kind = kind;
            this.action = action;
        }
    }

    private final Consumer<CompletableFuture<?>> failAfterTimeout;
    private final Loop loop;
    private final Deque<Command<?>> waiting = new ArrayDeque<>();
    /** Either plain commands, or one of another kind, whose several steps nothing may come between. */
    private final Set<Command<?>> running = new LinkedHashSet<>();
    private Session session;

    Commands(Loop loop, Consumer<CompletableFuture<?>> failAfterTimeout) {
        this.loop = loop;
        this.failAfterTimeout = failAfterTimeout;
    }

    <T> CompletableFuture<T> once(Function<Session, CompletableFuture<T>> action) {
        Command<T> command = new Command<>(Kind.PLAIN, action);
        waiting.add(command);
        if (session == null) {
            limitWait(command);
        }
        advance();
        return command.result;
    }

    <T> CompletableFuture<T> register(Function<Session, CompletableFuture<T>> action) {
        Command<T> command = new Command<>(Kind.REGISTRATION, action);
        waiting.add(command);
        advance();
        return command.result;
    }

    CompletableFuture<Void> replay(Function<Session, CompletableFuture<Void>> action) {
        Command<Void> command = new Command<>(Kind.REPLAY, action);
        waiting.addFirst(command);
        advance();
        return command.result;
    }

    /** The replay comes before all that has waited. */
    CompletableFuture<Void> resume(Session next, Function<Session, CompletableFuture<Void>> replay) {
        CompletableFuture<Void> replayed = replay(replay);
        session = next;
        advance();
        return replayed;
    }

    void pause(AssetdException reason) {
        if (session == null) {
            return;
        }
        session = null;
        waiting.removeIf(command -> command.kind == Kind.REPLAY);
        waiting.stream().filter(command -> command.kind == Kind.PLAIN).forEach(this::limitWait);
        List<Command<?>> unanswered = new ArrayList<>(running);
        running.clear();
        for (Command<?> command : unanswered) {
            if (command.kind == Kind.REGISTRATION && command.attempts < MAX_ATTEMPTS) {
                waiting.addFirst(command);
            } else {
                command.result.completeExceptionally(new AssetdException(AssetdException.LOST,
                        "the connection ended before the answer came, so the command may or may not have run", reason));
            }
        }
    }

    /** The deadline must not fail a command that has been sent meanwhile. */
    private void limitWait(Command<?> command) {
        CompletableFuture<Void> deadline = new CompletableFuture<>();
        failAfterTimeout.accept(deadline);
        deadline.whenComplete((never, timeout) -> {
            if (session == null && waiting.remove(command)) {
                command.result.completeExceptionally(timeout);
            }
        });
    }

    private void advance() {
        while (session != null && !waiting.isEmpty() && mayStart(waiting.element())) {
            start(waiting.remove());
        }
    }

    private boolean mayStart(Command<?> command) {
        return running.isEmpty() || command.kind == Kind.PLAIN && running.iterator().next().kind == Kind.PLAIN;
    }

    private <T> void start(Command<T> command) {
        if (session.isMirror()) {
            Futures.settle(command.result, null, command.kind == Kind.REPLAY ? null : Session.mirrorRefusal());
            return;
        }
        command.attempts++;
        running.add(command);
        CompletableFuture.completedFuture(session).thenCompose(command.action).whenComplete((value, failure) -> {
            if (running.remove(command)) {
                Futures.settle(command.result, value, failure);
                loop.execute(this::advance);
            }
        });
    }
}

package assetd;

import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One pipelined connection, which is never opened again. Futures complete on the loop as their replies are
 * read, so what depends on them sees replies and pushes in the order in which the server sent them.
 */
final class Link {
    private static final int READ_BYTES = 64 << 10;
    private static final int MAX_SILENT_BEATS = 5;

    /** A patient command may block for any time, so silence then proves nothing. */
    private record Request(CompletableFuture<Reply> reply, boolean isPatient) {
    }

    private final Loop loop;
    private final Endpoint endpoint;
    private final Consumer<AssetdException> onBreak;
    private final Deque<Request> requests = new ArrayDeque<>();
    private final Outbox outbox = new Outbox();
    private final ReplyParser parser = new ReplyParser();
    private final ByteBuffer input = ByteBuffer.allocate(READ_BYTES);
    private Consumer<List<Reply>> onPush = push -> { };
    private SocketChannel channel;
    private SelectionKey key;
    private boolean isFlushDue;
    private int silentBeats;
    private AssetdException ending;

    Link(Loop loop, Endpoint endpoint, Consumer<AssetdException> onBreak) {
        this.loop = loop;
        this.endpoint = endpoint;
        this.onBreak = onBreak;
    }

    void onPush(Consumer<List<Reply>> handler) {
        onPush = handler;
    }

    /** For a command that the server answers at once. */
    CompletableFuture<Reply> ask(Object... words) {
        return enqueue(List.of(words), false);
    }

    /** For a command that may block. */
    CompletableFuture<Reply> await(List<?> words) {
        return enqueue(words, true);
    }

    /** Counts beats and not time, so that a pause of this JVM is not blamed on the server. */
    void beat() {
        if (requests.isEmpty()) {
            ask("PING");
        } else if (!requests.element().isPatient() && ++silentBeats >= MAX_SILENT_BEATS) {
            breakOff("it does not answer", null);
        }
    }

    void close(AssetdException reason) {
        if (ending != null) {
            return;
        }
        ending = reason;
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            reason.addSuppressed(e);
        }
        while (!requests.isEmpty()) {
            requests.remove().reply().completeExceptionally(reason);
        }
    }

    boolean isClosed() {
        return ending != null;
    }

    private CompletableFuture<Reply> enqueue(List<?> words, boolean isPatient) {
        if (isClosed()) {
            return CompletableFuture.failedFuture(ending);
        }
        outbox.add(words);
        requests.add(new Request(new CompletableFuture<>(), isPatient));
        if (!isFlushDue) {
            isFlushDue = true;
            loop.execute(this::transfer);
        }
        return requests.getLast().reply();
    }

    private void transfer() {
        isFlushDue = false;
        try {
            if (isClosed() || !connect()) {
                return;
            }
            // Reading comes first: a server that hangs up says why before it does.
            receive();
            if (!isClosed()) {
                key.interestOps(SelectionKey.OP_READ | (outbox.drainTo(channel) ? 0 : SelectionKey.OP_WRITE));
            }
        } catch (IOException | RuntimeException e) {
            breakOff(e.getMessage() == null ? e.toString() : e.getMessage(), e);
        }
    }

    private boolean connect() throws IOException {
        if (channel == null) {
            channel = endpoint.isUnix() ? SocketChannel.open(StandardProtocolFamily.UNIX) : SocketChannel.open();
            if (!endpoint.isUnix()) {
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
                channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
            }
            key = loop.watch(channel.configureBlocking(false), this::transfer).interestOps(SelectionKey.OP_CONNECT);
            channel.connect(endpoint.resolve());
        }
        return channel.finishConnect();
    }

    private void receive() throws IOException {
        int count = channel.read(input);
        if (count < 0) {
            throw new EOFException("it closed the connection");
        }
        silentBeats = count > 0 ? 0 : silentBeats;
        input.flip();
        for (Reply reply = parser.next(input); reply != null && !isClosed(); reply = parser.next(input)) {
            deliver(reply);
        }
        input.compact();
    }

    private void deliver(Reply reply) {
        // RESP3 answers SUBSCRIBE with nothing but a push for each channel.
        if (reply.isPush() && !reply.items().get(0).text().equals("subscribe")) {
            onPush.accept(reply.items());
        } else if (requests.isEmpty()) {
            breakOff("it said, unasked: " + reply, null);
        } else if (reply.isError()) {
            requests.remove().reply().completeExceptionally(AssetdException.fromServer(reply.text()));
        } else {
            requests.remove().reply().complete(reply);
        }
    }

    private void breakOff(String why, Exception cause) {
        AssetdException loss = new AssetdException(AssetdException.LOST, endpoint + ": " + why, cause);
        onBreak.accept(loss);
        close(loss);
    }
}

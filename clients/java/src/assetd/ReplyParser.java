package assetd;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** Reads RESP3 from bytes that arrive in any pieces. */
final class ReplyParser {
    private static final int MAX_LENGTH = 1 << 30;
    private static final int VERBATIM_PREFIX = "txt:".length();

    private record Aggregate(char type, int size, List<Reply> items) {
    }

    private final Deque<Aggregate> unfinished = new ArrayDeque<>();
    private char bulkType;
    private ByteBuffer bulk;

    /** The next whole reply, or null once the input holds no more than the start of a line. */
    Reply next(ByteBuffer input) {
        for (Reply part = nextPart(input); part != null; part = nextPart(input)) {
            Reply whole = attach(part);
            if (whole != null) {
                return whole;
            }
        }
        return null;
    }

    private Reply attach(Reply part) {
        Reply finished = part;
        while (!unfinished.isEmpty()) {
            Aggregate parent = unfinished.peek();
            parent.items().add(finished);
            if (parent.items().size() < parent.size()) {
                return null;
            }
            unfinished.pop();
            finished = new Reply(parent.type(), null, Collections.unmodifiableList(parent.items()));
        }
        return finished;
    }

    private Reply nextPart(ByteBuffer input) {
        while (bulk == null) {
            byte[] line = nextLine(input);
            if (line == null) {
                return null;
            }
            Reply part = begin((char) line[0], Arrays.copyOfRange(line, 1, line.length - 2));
            if (part != null) {
                return part;
            }
        }
        return continueBulk(input);
    }

    /** Null if the line only announces what follows. */
    private Reply begin(char type, byte[] rest) {
        if ("+-:,#(".indexOf(type) >= 0) {
            return new Reply(type, rest, null);
        }
        int length = type == '_' ? -1 : lengthOf(type, rest);
        if (length < 0) {
            return new Reply('_', null, null);
        }
        if ("$=!".indexOf(type) >= 0) {
            bulkType = type;
            bulk = ByteBuffer.allocate(length);
        } else if (length == 0) {
            return new Reply(type, null, List.of());
        } else {
            unfinished.push(new Aggregate(type, type == '%' ? 2 * length : length, new ArrayList<>()));
        }
        return null;
    }

    private static int lengthOf(char type, byte[] digits) {
        if ("$=!*~%>".indexOf(type) < 0) {
            throw new AssetdException(AssetdException.PROTOCOL, "the server does not speak RESP3");
        }
        int length = Integer.parseInt(new String(digits, StandardCharsets.US_ASCII));
        if (length >= MAX_LENGTH) {
            throw new AssetdException(AssetdException.PROTOCOL, "limit: a reply has the length " + length);
        }
        return length;
    }

    private Reply continueBulk(ByteBuffer input) {
        int count = Math.min(bulk.remaining(), input.remaining());
        bulk.put(input.slice(input.position(), count));
        input.position(input.position() + count);
        if (bulk.hasRemaining() || nextLine(input) == null) {
            return null;
        }
        byte[] bytes = bulk.array();
        bulk = null;
        return new Reply(bulkType, bulkType == '=' ? Arrays.copyOfRange(bytes, VERBATIM_PREFIX, bytes.length) : bytes,
                null);
    }

    private static byte[] nextLine(ByteBuffer input) {
        for (int at = input.position(); at < input.limit(); at++) {
            if (input.get(at) == '\n') {
                byte[] line = new byte[at + 1 - input.position()];
                input.get(line);
                return line;
            }
        }
        if (input.remaining() == input.capacity()) {
            throw new AssetdException(AssetdException.PROTOCOL, "limit: a line of a reply does not end");
        }
        return null;
    }
}

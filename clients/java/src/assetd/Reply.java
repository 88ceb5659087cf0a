package assetd;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** What the server answered. Asking for a form that it does not have throws a {@code PROTOCOL} error. */
public final class Reply {
    private final char type;
    private final byte[] bytes;
    private final List<Reply> items;

    /** The type is its first byte in RESP3. A nil has neither bytes nor items. */
    Reply(char type, byte[] bytes, List<Reply> items) {
        this.type = type;
        this.bytes = bytes;
        this.items = items;
    }

    public boolean isNil() {
        return bytes == null && items == null;
    }

    /** Not a copy. */
    public byte[] bytes() {
        return require(bytes, "a string");
    }

    public String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    public long number() {
        return Long.parseLong(text());
    }

    /** A nil is {@link Json#NULL}. */
    public Json json() {
        return isNil() ? Json.NULL : Json.parse(text());
    }

    /** Of an array or a set. A map gives its names and values in turn. */
    public List<Reply> items() {
        return require(items, "a list");
    }

    public List<String> texts() {
        return items().stream().map(Reply::text).toList();
    }

    boolean isError() {
        return type == '-' || type == '!';
    }

    boolean isPush() {
        return type == '>';
    }

    private <T> T require(T form, String name) {
        if (form == null) {
            throw new AssetdException(AssetdException.PROTOCOL, "the reply is not " + name + ": " + this);
        }
        return form;
    }

    @Override
    public String toString() {
        return bytes == null ? String.valueOf(items) : text();
    }
}

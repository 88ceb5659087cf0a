package assetd;

import java.util.concurrent.CompletionException;

/** A refusal by the server, with its code such as {@code CONFLICT}, or one of the failures named here. */
public final class AssetdException extends RuntimeException {
    /** The server could not be reached in time. A write that fails so was not sent. */
    public static final String OFFLINE = "OFFLINE";
    /** The connection broke before the answer came. A write that fails so may or may not have happened. */
    public static final String LOST = "LOST";
    /** The client or the handle was closed. */
    public static final String CLOSED = "CLOSED";
    /** The server is a mirror, which has only values, tags and indexes. */
    public static final String MIRROR = "MIRROR";
    /** The server has another ledger than before, so indexes may now stand for other keys. */
    public static final String LEDGER = "LEDGER";
    /** A media file did not load. */
    public static final String FAILED = "FAILED";
    /** Code that was given to the client threw the cause. */
    public static final String CALLBACK = "CALLBACK";
    /** The server sent something that this client does not understand. */
    public static final String PROTOCOL = "PROTOCOL";
    /** A snapshot or a kept view is unreadable, cut, damaged, foreign or of a later format. The message says which. */
    public static final String DAMAGED = "DAMAGED";
    /** The server is too old for snapshots or views, or is a mirror where a snapshot is wanted. */
    public static final String UNSUPPORTED = "UNSUPPORTED";
    /** The heap has no room for a private copy of a snapshot, or for a view. */
    public static final String MEMORY = "MEMORY";
    /** The daemon does not have a view's store. */
    public static final String NOSTORE = "NOSTORE";
    /** A view's decoder refused a value. The cause is what it threw. */
    public static final String REFUSED = "REFUSED";
    /** A view could not be written to the file that keeps it. */
    public static final String UNKEPT = "UNKEPT";

    private static final long serialVersionUID = 1;

    private final String code;

    AssetdException(String code, String detail) {
        this(code, detail, null);
    }

    AssetdException(String code, String detail, Throwable cause) {
        super(code + " " + detail, cause);
        this.code = code;
    }

    static AssetdException fromServer(String line) {
        String[] parts = line.split(" ", 2);
        return new AssetdException(parts[0], parts.length > 1 ? parts[1] : "");
    }

    /** The last failure may be null. */
    static AssetdException offline(Endpoint endpoint, AssetdException lastFailure) {
        return new AssetdException(OFFLINE,
                endpoint + " was not ready in time" + (lastFailure == null ? "" : ": " + lastFailure.getMessage()));
    }

    static AssetdException otherLedger(String before, String now) {
        return new AssetdException(LEDGER, "the ledger was " + before + " and is now " + now
                + ": INDEXES THAT YOU HOLD OR HAVE SAVED MAY NOW STAND FOR OTHER KEYS");
    }

    /** What a future of this client failed with, without the wrapping that futures add. */
    static AssetdException of(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof AssetdException known ? known : new AssetdException(PROTOCOL, cause.toString(), cause);
    }

    /** The first word of the message. */
    public String code() {
        return code;
    }

    AssetdException during(String activity) {
        return new AssetdException(code, getMessage().substring(code.length() + 1) + " (" + activity + ")", getCause());
    }

    boolean isUnknownCommand() {
        return getMessage().startsWith("ERR unknown command");
    }

    boolean isLost() {
        return code.equals(LOST);
    }
}

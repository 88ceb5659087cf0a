package assetd;

/** A stretch of time in which a view follows the daemon without a gap. Any thread may use it. */
final class Contact {
    private volatile boolean isOver;

    void end() {
        isOver = true;
    }

    boolean isOver() {
        return isOver;
    }
}

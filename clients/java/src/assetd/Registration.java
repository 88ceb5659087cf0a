package assetd;

/** A listener or a generator. Closing ends it, never waits, and may be repeated. */
public interface Registration extends AutoCloseable {
    @Override
    void close();
}

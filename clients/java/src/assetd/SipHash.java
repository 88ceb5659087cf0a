package assetd;

import java.nio.ByteBuffer;

/** SipHash-1-3, which the JDK does not offer. */
final class SipHash {
    private static final int FINAL_ROUNDS = 3;

    private SipHash() {
    }

    /** Of a {@link FoldedName}. The state is in local variables, so that nothing is allocated. */
    static long of(long keyLow, long keyHigh, ByteBuffer name) {
        long v0 = keyLow ^ 0x736f6d6570736575L;
        long v1 = keyHigh ^ 0x646f72616e646f6dL;
        long v2 = keyLow ^ 0x6c7967656e657261L;
        long v3 = keyHigh ^ 0x7465646279746573L;
        int length = name.position();
        int last = length / Long.BYTES;
        for (int round = 0; round <= last + FINAL_ROUNDS; round++) {
            long word = round <= last ? name.getLong(round * Long.BYTES) : 0;
            if (round == last) {
                word = FoldedName.lastBytes(word, length) | (long) length << 56;
            } else if (round == last + 1) {
                v2 ^= 0xff;
            }
            v3 ^= word;
            v0 += v1;
            v2 += v3;
            v1 = Long.rotateLeft(v1, 13) ^ v0;
            v3 = Long.rotateLeft(v3, 16) ^ v2;
            v0 = Long.rotateLeft(v0, 32) + v3;
            v2 += v1;
            v1 = Long.rotateLeft(v1, 17) ^ v2;
            v3 = Long.rotateLeft(v3, 21) ^ v0;
            v2 = Long.rotateLeft(v2, 32);
            v0 ^= word;
        }
        return v0 ^ v1 ^ v2 ^ v3;
    }
}

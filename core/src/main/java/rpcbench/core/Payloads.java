package rpcbench.core;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** The text that calls carry: a stamp that tells one call from another, then filler. All of it is ASCII. */
public final class Payloads {
    public static final int STAMP_BYTES = 8;
    public static final int MIN_BYTES = 1;
    public static final int MAX_BYTES = 4 << 20;

    /** The largest payload and its envelope. Stock servers allocate a frame when it is announced, so a provider takes no more. */
    public static final int MAX_FRAME_BYTES = MAX_BYTES + 1024;

    private Payloads() {}

    public static String of(int bytes, long stamp) {
        byte[] text = new byte[bytes];
        for (int i = 0; i < bytes; i++) {
            text[i] = i < STAMP_BYTES ? stampByte(stamp, i) : (byte) ('a' + i % 23);
        }
        return new String(text, US_ASCII);
    }

    /** The lowest bits come first, so that a payload shorter than a stamp still differs from its neighbours. */
    public static byte stampByte(long stamp, int index) {
        return (byte) ('0' + ((stamp >>> (6 * index)) & 63));
    }
}

package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import rpcbench.core.settings.Choices.Encoding;

/** The sequence id of an encoded Thrift message, changed in place. */
final class SequenceId {
    /** Set in every sequence id, so that the compact protocol always spends five bytes on it. */
    static final int WIDE = Session.TAG_MASK + 1;

    private static final int VARINT_BYTES = 5;

    private SequenceId() {}

    /** Binary has its version and the method's name before it; compact has two bytes. */
    static int offset(Encoding encoding, String method) {
        return encoding == Encoding.BINARY ? 2 * Integer.BYTES + method.getBytes(UTF_8).length : 2;
    }

    static int bytes(Encoding encoding) {
        return encoding == Encoding.BINARY ? Integer.BYTES : VARINT_BYTES;
    }

    /** Writes at the buffer's position, and leaves that as it is. */
    static void put(Encoding encoding, ByteBuffer message, long id) {
        put(encoding, message, message.position(), id);
    }

    static void put(Encoding encoding, ByteBuffer message, int at, long id) {
        int sequence = ((int) id & Session.TAG_MASK) | WIDE;
        if (encoding == Encoding.BINARY) {
            message.putInt(at, sequence);
            return;
        }
        for (int i = 0; i < VARINT_BYTES; i++) {
            message.put(at + i, (byte) (((sequence >>> (7 * i)) & 0x7f) | (i < VARINT_BYTES - 1 ? 0x80 : 0)));
        }
    }

    static int get(Encoding encoding, ByteBuf in, int at) {
        if (encoding == Encoding.BINARY) {
            return in.getInt(at);
        }
        int sequence = 0;
        for (int i = 0; i < VARINT_BYTES; i++) {
            sequence |= (in.getByte(at + i) & 0x7f) << (7 * i);
        }
        return sequence;
    }
}

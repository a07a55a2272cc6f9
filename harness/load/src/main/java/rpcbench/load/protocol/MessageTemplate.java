package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;
import rpcbench.core.Payloads;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.wire.Payload;

/** A message that is encoded once, and then restamped in place for each call. Not thread-safe. */
final class MessageTemplate {
    private final byte[] bytes;
    private final ByteBuffer view;
    private final int stampAt;
    private final int stampBytes;
    private final Choices.Shape shape;
    private final int payloadBytes;

    /** @param encoder gives the message that carries a payload */
    MessageTemplate(Settings settings, Function<Payload, byte[]> encoder) {
        shape = settings.get(Keys.SHAPE);
        payloadBytes = settings.get(Keys.PAYLOAD);
        bytes = encoder.apply(payload(0));
        view = ByteBuffer.wrap(bytes);
        stampAt = Arrays.mismatch(bytes, encoder.apply(payload(-1)));
        stampBytes =
                shape == Choices.Shape.STRING ? Math.min(payloadBytes, Payloads.STAMP_BYTES) : Payloads.STAMP_BYTES;
    }

    /** What the call with this id carries. It is built anew. */
    Payload payload(long id) {
        return Payload.of(shape, payloadBytes, id);
    }

    /** The message, for patching fields other than the payload. */
    ByteBuffer view() {
        return view;
    }

    int length() {
        return bytes.length;
    }

    byte[] stamped(long id) {
        for (int i = 0; i < stampBytes; i++) {
            bytes[stampAt + i] = Payloads.stampByte(id, i);
        }
        return bytes;
    }

    /** Whether the buffer holds exactly this call's message at the index. It must hold that many bytes. */
    boolean matches(long id, ByteBuf in, int index) {
        stamped(id);
        return in.internalNioBuffer(index, bytes.length).equals(view);
    }
}

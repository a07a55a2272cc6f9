package rpcbench.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.netty.ByteBufTransport;
import rpcbench.wire.Payload;
import rpcbench.wire.ThriftWire;

/** Holds one encoded call after another. Its buffer is on the heap and unpooled, so it needs no release. Not thread-safe. */
final class RequestFrame {
    private final ByteBuf bytes = Unpooled.buffer();
    private final TProtocol protocol;

    RequestFrame(Encoding encoding) {
        protocol = ThriftWire.protocols(encoding).getProtocol(new ByteBufTransport().over(bytes));
    }

    /** Replaces the call that it held. */
    void encode(int sequence, Payload payload) {
        bytes.clear().writeInt(0);
        try {
            protocol.writeMessageBegin(new TMessage(payload.method(), TMessageType.CALL, sequence));
            payload.arguments().write(protocol);
            protocol.writeMessageEnd();
        } catch (TException e) {
            throw new IllegalStateException("writing to memory failed", e);
        }
        bytes.setInt(0, bytes.writerIndex() - Integer.BYTES);
    }

    ByteBuf bytes() {
        return bytes;
    }
}

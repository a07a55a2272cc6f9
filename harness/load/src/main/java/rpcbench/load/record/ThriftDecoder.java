package rpcbench.load.record;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.OptionalLong;
import java.util.function.ToIntFunction;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.load.protocol.ThriftMessageScanner;
import rpcbench.netty.FrameDecoder;

/** Thrift calls, framed or not, and binary or compact. A connection's first bytes show which. */
public final class ThriftDecoder extends MessageDecoder {
    private static final byte BINARY = (byte) 0x80;
    private static final byte COMPACT = (byte) 0x82;

    private final RecordedIdl idl;
    private Encoding encoding = Encoding.BINARY;
    private int prefixBytes = -1;
    private ToIntFunction<ByteBuf> requestLength = in -> -1;
    private ToIntFunction<ByteBuf> replyLength = in -> -1;

    public ThriftDecoder(CallQueue queue, RecordedIdl idl) {
        super(queue);
        this.idl = idl;
    }

    @Override
    int messageLength(ByteBuf in, boolean fromClient) {
        if (prefixBytes < 0 && fromClient && in.readableBytes() > Integer.BYTES) {
            recognise(in.getByte(in.readerIndex()), in.getByte(in.readerIndex() + Integer.BYTES));
        }
        return (fromClient ? requestLength : replyLength).applyAsInt(in);
    }

    /** An old binary message starts with the length of its name, and so with a zero. */
    private void recognise(byte first, byte afterLength) {
        boolean framed = first != BINARY
                && first != COMPACT
                && (afterLength == BINARY || afterLength == COMPACT || afterLength == 0);
        prefixBytes = framed ? Integer.BYTES : 0;
        encoding = (framed ? afterLength : first) == COMPACT ? Encoding.COMPACT : Encoding.BINARY;
        requestLength = framed ? ThriftDecoder::frameLength : new ThriftMessageScanner(encoding)::messageLength;
        replyLength = framed ? ThriftDecoder::frameLength : new ThriftMessageScanner(encoding)::messageLength;
    }

    private static int frameLength(ByteBuf in) {
        int length = FrameDecoder.completeFrame(in, MAX_MESSAGE_BYTES);
        return length < 0 ? -1 : Integer.BYTES + length;
    }

    @Override
    void request(byte[] message) {
        ByteBuf arguments = body(message);
        TMessage header = header(arguments);
        boolean oneway = header.type == TMessageType.ONEWAY || idl.isOneway(header.name);
        idl.saw(encoding, prefixBytes > 0);
        called(
                oneway ? OptionalLong.empty() : OptionalLong.of(header.seqid),
                message.length,
                () -> idl.call(header.name, arguments, encoding));
    }

    @Override
    void reply(byte[] message) {
        ByteBuf result = body(message);
        TMessage header = header(result);
        answered(
                header.seqid,
                message.length,
                call -> header.type == TMessageType.REPLY ? idl.answered(call, result, encoding) : call);
    }

    private ByteBuf body(byte[] message) {
        return Unpooled.wrappedBuffer(message).skipBytes(prefixBytes);
    }

    private TMessage header(ByteBuf message) {
        try {
            return RecordedIdl.protocol(encoding, message).readMessageBegin();
        } catch (TException e) {
            throw new NotReplayable("not Thrift");
        }
    }
}

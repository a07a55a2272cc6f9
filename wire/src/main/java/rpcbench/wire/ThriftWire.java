package rpcbench.wire;

import java.nio.ByteBuffer;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.transport.TMemoryBuffer;
import org.apache.thrift.transport.TTransportException;
import rpcbench.core.FailureKind;
import rpcbench.core.Payloads;
import rpcbench.core.settings.Choices.Encoding;

/** The limits and encodings of framed Thrift. */
public final class ThriftWire {
    public static final int MAX_FRAME_BYTES = Payloads.MAX_FRAME_BYTES;

    public static final String METHOD = "echo";

    private ThriftWire() {}

    public static TProtocolFactory protocols(Encoding encoding) {
        return switch (encoding) {
            case BINARY -> new TBinaryProtocol.Factory(MAX_FRAME_BYTES, MAX_FRAME_BYTES);
            case COMPACT -> new TCompactProtocol.Factory(MAX_FRAME_BYTES, MAX_FRAME_BYTES);
        };
    }

    /** A whole frame that calls echo. */
    public static byte[] call(Encoding encoding, int sequence, String payload) {
        return call(encoding, sequence, new Payload.Text(payload));
    }

    public static byte[] call(Encoding encoding, int sequence, Payload payload) {
        return bytesOf(callFrame(encoding, sequence, payload));
    }

    /** The same frame, left in the array that it was written to. */
    public static ByteBuffer callFrame(Encoding encoding, int sequence, Payload payload) {
        return frame(
                encoding, new TMessage(payload.method(), TMessageType.CALL, sequence), payload.arguments(), payload);
    }

    /** The whole frame with which a stock server answers that call. */
    public static byte[] reply(Encoding encoding, int sequence, String payload) {
        return reply(encoding, sequence, new Payload.Text(payload));
    }

    public static byte[] reply(Encoding encoding, int sequence, Payload payload) {
        return bytesOf(frame(
                encoding, new TMessage(payload.method(), TMessageType.REPLY, sequence), payload.result(), payload));
    }

    /** Reads what follows a reply's header, as the generated client does. */
    public static String readEcho(TProtocol in, TMessage header) throws TException {
        return (String) readEcho(in, header, new Payload.Text(""));
    }

    /** The same, for a reply of the shape that was sent. */
    public static Object readEcho(TProtocol in, TMessage header, Payload sent) throws TException {
        if (header.type == TMessageType.EXCEPTION) {
            throw TApplicationException.readFrom(in);
        }
        Object result = sent.readResult(in);
        if (header.type != TMessageType.REPLY || result == null) {
            throw new TProtocolException("the reply holds no result");
        }
        return result;
    }

    /** Classifies what a Thrift client threw. */
    public static FailureKind kindOf(Throwable error) {
        if (error instanceof TApplicationException application) {
            return switch (application.getType()) {
                case TApplicationException.BAD_SEQUENCE_ID, TApplicationException.WRONG_METHOD_NAME ->
                    FailureKind.OUT_OF_SEQUENCE;
                case TApplicationException.MISSING_RESULT -> FailureKind.BAD_REPLY;
                default -> isRejection(application) ? FailureKind.REJECTED : FailureKind.EXCEPTION;
            };
        }
        boolean closed = error instanceof TTransportException transport
                && (transport.getType() == TTransportException.END_OF_FILE
                        || transport.getType() == TTransportException.NOT_OPEN);
        return FailureKind.ofSocketError(error).orElse(closed ? FailureKind.RESET : FailureKind.BAD_REPLY);
    }

    /** Thrift has no exception type for an overloaded server, so the Netty server starts its message with a word. */
    public static boolean isRejection(TApplicationException error) {
        return String.valueOf(error.getMessage()).startsWith("rejected: ");
    }

    private static byte[] bytesOf(ByteBuffer frame) {
        byte[] bytes = new byte[frame.remaining()];
        frame.get(bytes);
        return bytes;
    }

    private static ByteBuffer frame(Encoding encoding, TMessage header, TSerializable body, Payload payload) {
        try {
            TMemoryBuffer buffer =
                    new TMemoryBuffer(64 + (payload.value() instanceof String text ? text.length() : 1024));
            TProtocol out = protocols(encoding).getProtocol(buffer);
            buffer.write(new byte[Integer.BYTES]);
            out.writeMessageBegin(header);
            body.write(out);
            out.writeMessageEnd();
            return ByteBuffer.wrap(buffer.getArray(), 0, buffer.length()).putInt(0, buffer.length() - Integer.BYTES);
        } catch (TException e) {
            throw new IllegalStateException("writing to memory failed", e);
        }
    }
}

package rpcbench.load.protocol;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TSet;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TTransportException;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.netty.ByteBufTransport;

/**
 * Finds the end of an unframed Thrift message, which only walking it can show. It keeps its place between reads, so a
 * message that arrives in many pieces is still walked once. One instance serves one connection.
 */
public final class ThriftMessageScanner {
    private final ByteBufTransport transport = new ByteBufTransport();
    private final TProtocol protocol;

    /** The structs and containers that have begun and not ended, the innermost first. */
    private final Deque<Level> open = new ArrayDeque<>(4);

    private int scannedBytes;

    /** A struct, or a container whose values alternate between two types, as a map's keys and values do. */
    private static final class Level {
        /** Stands for the count of a struct, whose fields say their own types and end with a stop. */
        static final long STRUCT = -1;

        final byte evenType;
        final byte oddType;
        long remaining;

        Level(byte evenType, byte oddType, long remaining) {
            this.evenType = evenType;
            this.oddType = oddType;
            this.remaining = remaining;
        }

        static Level struct() {
            return new Level(TType.STOP, TType.STOP, STRUCT);
        }
    }

    public ThriftMessageScanner(Encoding encoding) {
        protocol = ThriftCalls.protocol(encoding, transport);
    }

    /** The length of the message at the reader index, or -1 if it has not all arrived. It consumes nothing. */
    public int messageLength(ByteBuf in) {
        if (in.readableBytes() == scannedBytes) {
            return -1;
        }
        ByteBuf ahead = in.slice().skipBytes(scannedBytes);
        transport.over(ahead);
        try {
            do {
                step();
                scannedBytes = ahead.readerIndex();
            } while (!open.isEmpty());
        } catch (TTransportException incomplete) {
            if (in.readableBytes() > HttpCall.MAX_BODY_BYTES) {
                throw new BrokenReply(FailureKind.BAD_REPLY, "the reply is past the limit of 16m");
            }
            return -1;
        } catch (TException e) {
            throw new BrokenReply(FailureKind.BAD_REPLY, FailureKind.describe(e));
        }
        scannedBytes = 0;
        return ahead.readerIndex();
    }

    /** Reads one header or plain value. If the bytes run out it changes nothing, and so it can be repeated. */
    private void step() throws TException {
        Level level = open.peek();
        if (level == null) {
            protocol.readMessageBegin();
            open.push(Level.struct());
        } else if (level.remaining == Level.STRUCT) {
            byte type = protocol.readFieldBegin().type;
            if (type == TType.STOP) {
                open.pop();
            } else {
                beginValue(type);
            }
        } else if (level.remaining == 0) {
            open.pop();
        } else {
            beginValue(level.remaining % 2 == 0 ? level.evenType : level.oddType);
            level.remaining--;
        }
    }

    private void beginValue(byte type) throws TException {
        if (open.size() > ThriftCalls.MAX_DEPTH) {
            throw new TProtocolException("the reply is nested more than " + ThriftCalls.MAX_DEPTH + " deep");
        }
        switch (type) {
            case TType.STRUCT -> open.push(Level.struct());
            case TType.LIST -> {
                TList list = protocol.readListBegin();
                open.push(new Level(list.elemType, list.elemType, list.size));
            }
            case TType.SET -> {
                TSet set = protocol.readSetBegin();
                open.push(new Level(set.elemType, set.elemType, set.size));
            }
            case TType.MAP -> {
                TMap map = protocol.readMapBegin();
                open.push(new Level(map.keyType, map.valueType, 2L * map.size));
            }
            default -> TProtocolUtil.skip(protocol, type);
        }
    }
}

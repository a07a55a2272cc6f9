package rpcbench.provider.netty;

import io.netty.buffer.ByteBuf;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import rpcbench.netty.ByteBufTransport;

/** Runs a processor on one frame after another. Not thread-safe. */
final class FrameProcessor {
    private final TProcessor processor;
    private final ByteBufTransport input = new ByteBufTransport();
    private final ByteBufTransport output = new ByteBufTransport();
    private final TProtocol in;
    private final TProtocol out;
    private final boolean readsCopy;

    FrameProcessor(TProcessor processor, TProtocolFactory protocols) {
        this.processor = processor;
        TProtocol reader = protocols.getProtocol(input);
        readsCopy = BinaryCopyingProtocol.canWrap(reader);
        in = readsCopy ? new BinaryCopyingProtocol(reader) : reader;
        out = protocols.getProtocol(output);
    }

    /** Consumes {@code length} bytes, and appends the framed reply unless the call was one-way. */
    void process(ByteBuf requests, int length, ByteBuf replies) throws TException {
        run(processor, requests, length, replies);
    }

    /** The same, but answers with an exception and does not run the call. */
    void reject(Rejection why, ByteBuf requests, int length, ByteBuf replies) throws TException {
        run(why, requests, length, replies);
    }

    private void run(TProcessor handler, ByteBuf requests, int length, ByteBuf replies) throws TException {
        int received = requests.writerIndex();
        int end = requests.readerIndex() + length;
        int start = replies.writerIndex();
        int replyBytes = 0;
        try {
            requests.writerIndex(end);
            if (readsCopy) {
                input.overCopy(requests);
            } else {
                input.over(requests);
            }
            output.over(replies.writeInt(0));
            handler.process(in, out);
            replyBytes = replies.writerIndex() - start - Integer.BYTES;
        } finally {
            requests.setIndex(end, received);
            if (replyBytes > 0) {
                replies.setInt(start, replyBytes);
            } else {
                replies.writerIndex(start);
            }
        }
    }
}

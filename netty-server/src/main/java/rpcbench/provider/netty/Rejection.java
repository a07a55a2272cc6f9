package rpcbench.provider.netty;

import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;

/**
 * Answers a call with an exception, and does not run it. Thrift has no exception type for an overloaded server, so each message
 * starts with the same word.
 */
enum Rejection implements TProcessor {
    QUEUE_FULL("all workers are busy and the queue is full"),
    WAITED_TOO_LONG("the call waited too long for a worker"),
    STOPPING("the server is stopping");

    private final String message;

    Rejection(String reason) {
        message = "rejected: " + reason;
    }

    @Override
    public void process(TProtocol in, TProtocol out) throws TException {
        TMessage call = in.readMessageBegin();
        if (call.type != TMessageType.ONEWAY) {
            out.writeMessageBegin(new TMessage(call.name, TMessageType.EXCEPTION, call.seqid));
            new TApplicationException(TApplicationException.INTERNAL_ERROR, message).write(out);
            out.writeMessageEnd();
        }
    }
}

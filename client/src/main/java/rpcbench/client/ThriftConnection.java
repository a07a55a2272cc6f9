package rpcbench.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import rpcbench.core.FailureKind;
import rpcbench.idl.generated.Bench;
import rpcbench.wire.Payload;
import rpcbench.wire.ThriftWire;

/** One socket under the stock blocking client. */
final class ThriftConnection {
    private static final Logger LOG = LoggerFactory.getLogger(ThriftConnection.class);

    private final Socket socket;
    private final Bench.Client client;

    ThriftConnection(ThriftTarget target, Deadline deadline) throws CallFailure {
        long start = System.nanoTime();
        socket = new Socket(Proxy.NO_PROXY);
        try {
            InetSocketAddress source = target.sources().next(target.address().getAddress());
            if (source != null) {
                socket.bind(source);
            }
            deadline.onExpiry(this::close);
            socket.connect(target.address());
            TTransport framed = new TFramedTransport(new TSocket(socket), ThriftWire.MAX_FRAME_BYTES);
            client = new Bench.Client(ThriftWire.protocols(target.encoding()).getProtocol(framed));
        } catch (IOException | TTransportException e) {
            close();
            throw deadline.hasPassed()
                    ? CallFailure.after(FailureKind.CONNECT_TIMEOUT, target.timeout())
                    : new CallFailure(ThriftWire.kindOf(e), e);
        } finally {
            target.meter().connectedSince(start);
        }
    }

    Object echo(Payload payload) throws TException {
        return payload.sendTo(client);
    }

    /** Calls a method that no service has: any Thrift server answers that, without running a handler. */
    void ping() throws TException {
        TProtocol protocol = client.getOutputProtocol();
        protocol.writeMessageBegin(new TMessage("rpcbench-ping", TMessageType.CALL, 0));
        new Bench.echo_args().write(protocol);
        protocol.writeMessageEnd();
        protocol.getTransport().flush();
        protocol.readMessageBegin();
        new TApplicationException().read(protocol);
        protocol.readMessageEnd();
    }

    /** May be called from any thread, and wakes one that is blocked on the socket. */
    void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("closing failed", e);
        }
    }
}

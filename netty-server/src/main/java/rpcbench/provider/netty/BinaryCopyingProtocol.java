package rpcbench.provider.netty;

import java.nio.ByteBuffer;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolDecorator;

/** Gives each binary value an array of its own, so that a handler can keep it after the transport's array is used again. */
final class BinaryCopyingProtocol extends TProtocolDecorator {
    BinaryCopyingProtocol(TProtocol protocol) {
        super(protocol);
    }

    /** Other protocols are not wrapped, since generated code casts some to their class, as it does with the tuple protocol. */
    static boolean canWrap(TProtocol protocol) {
        return protocol.getClass() == TBinaryProtocol.class || protocol.getClass() == TCompactProtocol.class;
    }

    @Override
    public ByteBuffer readBinary() throws TException {
        ByteBuffer value = super.readBinary();
        return getTransport().getBuffer() == null ? value : TBaseHelper.copyBinary(value);
    }
}

package rpcbench.wire;

import com.alibaba.com.caucho.hessian.io.AbstractHessianOutput;
import com.alibaba.com.caucho.hessian.io.AbstractSerializer;
import com.alibaba.com.caucho.hessian.io.HessianHandle;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.thrift.TBaseHelper;

/** Lets Hessian carry Thrift's {@code binary}, which generated code holds as a buffer. Hessian finds it by a resource. */
public final class BufferSerializer extends AbstractSerializer {
    /** Called by Hessian. */
    public BufferSerializer() {}

    @Override
    public void writeObject(Object buffer, AbstractHessianOutput out) throws IOException {
        out.writeObject(new Bytes(TBaseHelper.byteBufferToByteArray(((ByteBuffer) buffer).duplicate())));
    }

    /** What travels, and becomes a buffer again when it is read. */
    private static final class Bytes implements HessianHandle, Serializable {
        private static final long serialVersionUID = 1L;

        private final byte[] value;

        Bytes(byte[] value) {
            this.value = value;
        }

        private Object readResolve() {
            return ByteBuffer.wrap(value);
        }
    }
}

package rpcbench.load.protocol;

import com.alibaba.com.caucho.hessian.io.Hessian2Input;
import com.alibaba.com.caucho.hessian.io.Hessian2Output;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The serialisation that Dubbo and Triple calls carry. */
final class Hessian {
    private Hessian() {}

    static byte[] encode(Object... values) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Hessian2Output out = new Hessian2Output(bytes);
        try {
            for (Object value : values) {
                out.writeObject(value);
            }
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Reads text and nothing else: reading objects would let a server choose classes to load. */
    static String text(ByteBuf in) {
        try {
            return String.valueOf(new Hessian2Input(new ByteBufInputStream(in)).readString())
                    .lines()
                    .findFirst()
                    .orElse("");
        } catch (IOException e) {
            return "no message";
        }
    }
}

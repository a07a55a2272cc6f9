package rpcbench.load.protocol;

import com.alibaba.com.caucho.hessian.io.Deserializer;
import com.alibaba.com.caucho.hessian.io.Hessian2Input;
import com.alibaba.com.caucho.hessian.io.Hessian2Output;
import com.alibaba.com.caucho.hessian.io.HessianProtocolException;
import com.alibaba.com.caucho.hessian.io.SerializerFactory;
import com.alibaba.fastjson2.JSONB;
import com.alibaba.fastjson2.JSONWriter.Feature;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rpcbench.wire.BadInputException;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * The serialisations that Dubbo and Triple calls carry. They read objects as maps and load no class for them, since
 * that would let a server choose what runs here.
 */
public enum Serial {
    /** Triple has its own name for it. */
    HESSIAN2(2, "hessian4") {
        @Override
        void write(OutputStream bytes, List<? extends @Nullable Object> values) throws IOException {
            Hessian2Output out = new Hessian2Output(bytes);
            out.setSerializerFactory(WRITERS);
            for (Object value : values) {
                out.writeObject(value);
            }
            out.flush();
        }

        @Override
        Values read(ByteBuf in) {
            Hessian2Input input = new Hessian2Input(new ByteBufInputStream(in));
            input.setSerializerFactory(READERS);
            return input::readObject;
        }
    },

    /** Each value follows its length. */
    FASTJSON2(23, "fastjson2") {
        @Override
        void write(OutputStream bytes, List<? extends @Nullable Object> values) throws IOException {
            DataOutputStream out = new DataOutputStream(bytes);
            for (Object value : values) {
                byte[] one = JSONB.toBytes(
                        value,
                        Feature.WriteClassName,
                        Feature.FieldBased,
                        Feature.ErrorOnNoneSerializable,
                        Feature.ReferenceDetection,
                        Feature.WriteNulls,
                        Feature.NotWriteDefaultValue,
                        Feature.NotWriteHashMapArrayListClassName,
                        Feature.WriteNameAsSymbol);
                out.writeInt(one.length);
                out.write(one);
            }
        }

        @Override
        Values read(ByteBuf in) {
            return () -> JSONB.parseObject(ByteBufUtil.getBytes(in.readSlice(in.readInt())), Object.class);
        }
    };

    private static final Pattern PLAIN_TYPES = Pattern.compile("java\\.(math\\.Big\\w+|util\\.(UUID|Date))");
    private static final SerializerFactory WRITERS = new SerializerFactory();
    private static final SerializerFactory READERS = new SerializerFactory() {
        @Override
        public @Nullable Deserializer getDeserializer(@Nullable String type) throws HessianProtocolException {
            return type != null && PLAIN_TYPES.matcher(type).matches() ? super.getDeserializer(type) : null;
        }
    };

    private final int id;
    private final String tripleName;

    /** The values of one body, one after another. */
    interface Values {
        @Nullable
        Object next() throws IOException;
    }

    Serial(int id, String tripleName) {
        this.id = id;
        this.tripleName = tripleName;
    }

    public static Serial of(Settings settings) {
        return valueOf(settings.get(Keys.SERIALIZATION).name());
    }

    /** By the id in a reply's header. */
    static Serial withId(int id) {
        return id == FASTJSON2.id ? FASTJSON2 : HESSIAN2;
    }

    int id() {
        return id;
    }

    String tripleName() {
        return tripleName;
    }

    byte[] encode(@Nullable Object... values) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(bytes, Arrays.asList(values));
        } catch (IOException | RuntimeException e) {
            throw new BadInputException(Words.of(this) + " cannot carry these arguments: " + FailureKind.describe(e));
        }
        return bytes.toByteArray();
    }

    /** Hessian has no bytes, only small integers. */
    byte[] encodeByte(int value) {
        return this == HESSIAN2 ? encode(value) : encode((byte) value);
    }

    abstract void write(OutputStream bytes, List<? extends @Nullable Object> values) throws IOException;

    abstract Values read(ByteBuf in);
}

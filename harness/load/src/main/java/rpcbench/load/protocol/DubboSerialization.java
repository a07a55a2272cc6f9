package rpcbench.load.protocol;

import com.alibaba.com.caucho.hessian.io.Deserializer;
import com.alibaba.com.caucho.hessian.io.Hessian2Input;
import com.alibaba.com.caucho.hessian.io.Hessian2Output;
import com.alibaba.com.caucho.hessian.io.HessianProtocolException;
import com.alibaba.com.caucho.hessian.io.SerializerFactory;
import com.alibaba.fastjson2.JSONB;
import com.alibaba.fastjson2.JSONReader;
import com.alibaba.fastjson2.JSONWriter.Feature;
import com.alibaba.fastjson2.util.TypeUtils;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/**
 * The serialisations that Dubbo and Triple calls carry. They read objects as maps and load no class for them, since
 * that would let a server choose what runs here; only {@link #classesOf} does.
 */
public enum DubboSerialization {
    /** Triple calls it hessian4. */
    HESSIAN2(2, "hessian4", 1) {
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

        @Override
        String className(ByteBuf in) throws IOException {
            return in.readByte() == 'C' ? new Hessian2Input(new ByteBufInputStream(in)).readString() : "";
        }

        @Override
        public Classes classesOf(ClassLoader jar) {
            Map<String, Boolean> known = new ConcurrentHashMap<>();
            // Hessian holds its loader only weakly, and would lose it in the first collection.
            SerializerFactory factory = new SerializerFactory(jar) {
                @Override
                public ClassLoader getClassLoader() {
                    return jar;
                }

                /** A class that cannot be loaded is read as a map. Hessian does the same, but logs it for each reply. */
                @Override
                public @Nullable Deserializer getDeserializer(@Nullable String type) throws HessianProtocolException {
                    return type == null
                                    || !type.contains(".")
                                    || type.startsWith("[")
                                    || known.computeIfAbsent(type, this::exists)
                            ? super.getDeserializer(type)
                            : null;
                }

                private boolean exists(String type) {
                    try {
                        return jar.loadClass(type) != null;
                    } catch (ClassNotFoundException e) {
                        return false;
                    }
                }
            };
            return (in, type) -> {
                Hessian2Input input = new Hessian2Input(new ByteBufInputStream(in));
                input.setSerializerFactory(factory);
                return input.readObject(type);
            };
        }
    },

    /** Each value is written after its length. */
    FASTJSON2(23, "fastjson2", 6) {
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
            return () -> JSONB.parseObject(next(in), Object.class);
        }

        @Override
        String className(ByteBuf in) {
            try (JSONReader reader = JSONReader.ofJSONB(next(in))) {
                if (!reader.nextIfMatch(JSONB.Constants.BC_TYPED_ANY)) {
                    return "";
                }
                reader.readTypeHashCode();
                return reader.getString();
            }
        }

        /** As Dubbo does: with these features, and only what is serialisable. */
        @Override
        public Classes classesOf(ClassLoader jar) {
            JSONReader.AutoTypeBeforeHandler names = (name, expected, features) -> {
                try {
                    Class<?> named = Class.forName(name, false, jar);
                    return Serializable.class.isAssignableFrom(named) ? named : null;
                } catch (ClassNotFoundException shortName) {
                    return TypeUtils.getMapping(name);
                }
            };
            return (in, type) -> JSONB.parseObject(
                    next(in),
                    type,
                    names,
                    JSONReader.Feature.UseDefaultConstructorAsPossible,
                    JSONReader.Feature.ErrorOnNoneSerializable,
                    JSONReader.Feature.IgnoreAutoTypeNotMatch,
                    JSONReader.Feature.UseNativeObject,
                    JSONReader.Feature.FieldBased);
        }

        private static byte[] next(ByteBuf in) {
            return ByteBufUtil.getBytes(in.readSlice(in.readInt()));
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
    private final int byteLength;

    /** The values of one body, one after another. */
    interface Values {
        @Nullable
        Object next() throws IOException;
    }

    /** Reads one value as a class. */
    public interface Classes {
        @Nullable
        Object read(ByteBuf in, Class<?> type) throws IOException;
    }

    DubboSerialization(int id, String tripleName, int byteLength) {
        this.byteLength = byteLength;
        this.id = id;
        this.tripleName = tripleName;
    }

    public static DubboSerialization of(Settings settings) {
        return valueOf(settings.get(Keys.SERIALIZATION).name());
    }

    /** The serialisation that has this id in a frame's header. */
    static DubboSerialization withId(int id) {
        return id == FASTJSON2.id ? FASTJSON2 : HESSIAN2;
    }

    int id() {
        return id;
    }

    String tripleName() {
        return tripleName;
    }

    /** For the replies of a provider that runs this same jar. */
    public abstract Classes classesOf(ClassLoader jar);

    public byte[] encode(@Nullable Object... values) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(bytes, Arrays.asList(values));
        } catch (IOException | RuntimeException e) {
            throw new BadInputException(Words.of(this) + " cannot carry these arguments: " + FailureKind.describe(e));
        }
        return bytes.toByteArray();
    }

    /** The length of what {@link #encodeByte} returns. */
    int byteLength() {
        return byteLength;
    }

    /** Hessian has no bytes, only small integers. */
    byte[] encodeByte(int value) {
        return this == HESSIAN2 ? encode(value) : encode((byte) value);
    }

    abstract void write(OutputStream bytes, List<? extends @Nullable Object> values) throws IOException;

    abstract Values read(ByteBuf in);

    /** The class name that the encoded value carries; empty if it is no object. */
    abstract String className(ByteBuf in) throws IOException;
}

package rpcbench.load.record;

import com.alibaba.com.caucho.hessian.io.AbstractDeserializer;
import com.alibaba.com.caucho.hessian.io.AbstractHessianInput;
import com.alibaba.com.caucho.hessian.io.Deserializer;
import com.alibaba.com.caucho.hessian.io.Hessian2Input;
import com.alibaba.com.caucho.hessian.io.HessianProtocolException;
import com.alibaba.com.caucho.hessian.io.SerializerFactory;
import com.alibaba.fastjson2.JSONB;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rpcbench.load.protocol.DubboFrame;
import rpcbench.load.protocol.DubboSerialization;
import rpcbench.load.service.ApiJar;

/** The values in the body of a Dubbo frame, one after another. Only the classes that a loader offers are ever made. */
abstract class DubboValues {
    /** Offers the JDK's plain values, and no class of a user's. */
    static final Classes PLAIN = new Classes(ApiJar.valueClasses());

    /** What a value's objects are read as. */
    static final class Classes {
        private final ClassLoader loader;
        private final SerializerFactory hessian;
        private final DubboSerialization.Classes fastjson;

        Classes(ClassLoader loader) {
            this.loader = loader;
            fastjson = DubboSerialization.FASTJSON2.classesOf(loader);
            hessian = new SerializerFactory(loader) {
                @Override
                public @Nullable Deserializer getDeserializer(@Nullable String type) throws HessianProtocolException {
                    return type == null || !type.contains(".") || type.startsWith("[") || offers(type)
                            ? super.getDeserializer(type)
                            : null;
                }

                @Override
                public Deserializer getObjectDeserializer(String type) throws HessianProtocolException {
                    return offers(type) ? super.getObjectDeserializer(type) : new MapWithClassName(type);
                }
            };
        }

        private boolean offers(String type) {
            try {
                return loader.loadClass(type) != null;
            } catch (ClassNotFoundException e) {
                return false;
            }
        }
    }

    static DubboValues of(DubboFrame frame) {
        DubboSerialization serialization = frame.serialization()
                .orElseThrow(() -> new NotReplayable("in another serialisation than hessian2 or fastjson2"));
        return serialization == DubboSerialization.HESSIAN2 ? new Hessian(frame.body()) : new Fastjson(frame.body());
    }

    abstract DubboSerialization serialization();

    abstract @Nullable Object next(Classes classes, Class<?> type) throws IOException;

    final @Nullable Object plain() throws IOException {
        return next(PLAIN, Object.class);
    }

    final String text() throws IOException {
        return Objects.toString(plain(), "");
    }

    /** A later value may refer to an earlier one, so all are read from one stream. */
    private static final class Hessian extends DubboValues {
        private final Hessian2Input input;

        Hessian(ByteBuf body) {
            input = new Hessian2Input(new ByteBufInputStream(body));
        }

        @Override
        DubboSerialization serialization() {
            return DubboSerialization.HESSIAN2;
        }

        @Override
        @Nullable
        Object next(Classes classes, Class<?> type) throws IOException {
            input.setSerializerFactory(classes.hessian);
            return input.readObject();
        }
    }

    private static final class Fastjson extends DubboValues {
        private final ByteBuf body;

        Fastjson(ByteBuf body) {
            this.body = body;
        }

        @Override
        DubboSerialization serialization() {
            return DubboSerialization.FASTJSON2;
        }

        @Override
        @Nullable
        Object next(Classes classes, Class<?> type) throws IOException {
            return classes == PLAIN
                    ? JSONB.parseObject(ByteBufUtil.getBytes(body.readSlice(body.readInt())), Object.class)
                    : classes.fastjson.read(body, type);
        }
    }

    /** Reads an object as a generic call writes it: as a map whose field "class" names its class. */
    private static final class MapWithClassName extends AbstractDeserializer {
        private final String type;

        MapWithClassName(String type) {
            this.type = type;
        }

        @Override
        public Object readObject(AbstractHessianInput in, Object[] fields) throws IOException {
            Map<Object, @Nullable Object> object = new LinkedHashMap<>(Map.of("class", type));
            in.addRef(object);
            for (Object field : fields) {
                object.put(field, in.readObject());
            }
            return object;
        }
    }
}

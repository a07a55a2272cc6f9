package rpcbench.load.service;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Words;
import rpcbench.load.protocol.DubboSerialization;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.netty.ByteBufTransport;
import rpcbench.schema.JsonToThrift;
import rpcbench.schema.ThriftMethod;
import rpcbench.schema.ThriftToJson;
import rpcbench.schema.Type;
import rpcbench.wire.UserService;
import tools.jackson.databind.JsonNode;

/**
 * The methods of an IDL, as calls of the Java interface under which Dubbo hosts a handler. The jar's own stubs stand
 * between JSON and Java objects, so that the same data and expectations hold under every server model.
 */
final class TypedCalls {
    private final UserService service;
    private final DubboSerialization serial;
    private final DubboSerialization.Classes classes;

    TypedCalls(UserService service, DubboSerialization serial) {
        this.service = service;
        this.serial = serial;
        classes = serial.classesOf(service.type().getClassLoader());
    }

    /** Refuses a method that the jar lacks. */
    static Method javaMethod(UserService service, ThriftMethod method) {
        return Arrays.stream(service.nested("Iface").getMethods())
                .filter(each -> each.getName().equals(method.name())
                        && each.getParameterCount()
                                == method.arguments().fields().get().size())
                .findFirst()
                .orElseThrow(() -> new BadInputException(service.type().getName() + " in the jar has no method "
                        + method.name() + " as the IDL declares it"));
    }

    JavaCalls.Checked call(ThriftMethod method, RequestSpec request) {
        Method declared = javaMethod(service, method);
        UserService stubs = new UserService(declared.getDeclaringClass().getEnclosingClass());
        Class<?> result = stubs.nested(method.name() + "_result");
        return request.fromJson(
                "{}",
                json -> new JavaCalls.Checked(
                        new Invocation(
                                service.nested("Iface").getName(),
                                method.name(),
                                List.of(declared.getParameterTypes()),
                                arguments(method, declared, stubs.nested(method.name() + "_args"), json),
                                Map.of()),
                        request.check(),
                        (used, value, wanted) -> reply(method, result, classes.read(value, declared.getReturnType()))));
    }

    private List<@Nullable Object> arguments(ThriftMethod method, Method declared, Class<?> holder, JsonNode json) {
        try {
            TProtocol buffer = buffer();
            JsonToThrift.write(method.arguments(), json, buffer);
            TBase<?, ?> struct = empty(holder);
            struct.read(buffer);
            List<@Nullable Object> values = new ArrayList<>();
            for (Type.Field field : method.arguments().fields().get()) {
                Object value = get(struct, field.id());
                Object argument = value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
                requireCarried(
                        field.name() + " of " + method.name(), argument, declared.getParameterTypes()[values.size()]);
                values.add(argument);
            }
            return values;
        } catch (TException | ReflectiveOperationException | LinkageError e) {
            throw new BadInputException(
                    "the jar's stubs cannot read the arguments of " + method.name() + ": " + FailureKind.describe(e));
        }
    }

    /** The provider would fail every call, or hand the handler something else than was asked for. */
    private void requireCarried(String name, @Nullable Object argument, Class<?> type) {
        String problem;
        try {
            Object read = classes.read(Unpooled.wrappedBuffer(serial.encode(new Object[] {argument})), type);
            problem = Objects.equals(read, argument) ? "" : "it arrives as another value";
        } catch (IOException | RuntimeException e) {
            problem = FailureKind.describe(e);
        }
        if (!problem.isEmpty()) {
            throw new BadInputException("Dubbo's %s cannot carry the argument %s: %s%s"
                    .formatted(
                            Words.of(serial),
                            name,
                            problem,
                            serial == DubboSerialization.FASTJSON2
                                    ? ". It takes no binary, nor a struct that declares one; use hessian2"
                                    : ". It keeps i8 and i16 in a container only if that is a field of a struct"));
        }
    }

    private static JsonNode reply(ThriftMethod method, Class<?> holder, @Nullable Object value) throws IOException {
        if (value == null) {
            return Json.MAPPER.nullNode();
        }
        try {
            TBase<?, ?> struct = empty(holder);
            set(struct, 0, value);
            TProtocol buffer = buffer();
            struct.write(buffer);
            return ThriftToJson.read(method.result(), buffer).path("success");
        } catch (TException | ReflectiveOperationException e) {
            throw new IOException("the reply does not fit the IDL: " + FailureKind.describe(e));
        }
    }

    private static TBase<?, ?> empty(Class<?> type) throws ReflectiveOperationException {
        return (TBase<?, ?>) type.getConstructor().newInstance();
    }

    private static <F extends TFieldIdEnum> @Nullable Object get(TBase<?, F> struct, int id) {
        return struct.getFieldValue(struct.fieldForId(id));
    }

    private static <F extends TFieldIdEnum> void set(TBase<?, F> struct, int id, Object value) {
        struct.setFieldValue(struct.fieldForId(id), value);
    }

    private static TProtocol buffer() {
        return new TBinaryProtocol(new ByteBufTransport().over(Unpooled.buffer()));
    }
}

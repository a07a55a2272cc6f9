package rpcbench.load.service;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.DubboSerialization;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JsonNode;

/** Calls that carry the interface's own classes, as those of a real consumer do. */
final class TypedCallEncoder implements DubboEncoder.CallStyle {
    private final ApiJar api;
    private final DubboSerialization serialization;
    private final DtoJson json = new DtoJson();
    private final Map<List<?>, TypedMethod> methods = new HashMap<>();

    private record TypedMethod(ApiJar.Signature signature, JavaCalls.View view) {}

    /** @param scratch where to put a jar that this host was sent */
    TypedCallEncoder(Target target, TargetFiles sources, Path scratch, Settings settings) {
        List<Path> jars = target.all(TargetKey.API_JAR).stream()
                .map(jar -> sources.onThisHost(jar, scratch))
                .toList();
        api = loading(() -> new ApiJar(jars, DubboEncoder.interfaceName(target)));
        serialization = DubboSerialization.of(settings);
    }

    @Override
    public JavaCalls.Checked call(
            String service, RequestSpec request, JsonNode arguments, Map<String, String> attachments) {
        return loading(() -> {
            TypedMethod typed = method(request.method(), arguments.isArray() ? arguments.size() : -1);
            ApiJar.Signature signature = typed.signature();
            List<@Nullable Object> values = new ArrayList<>();
            for (int index = 0; index < arguments.size(); index++) {
                values.add(
                        json.read(arguments.get(index), signature.parameters().get(index), index));
            }
            return new JavaCalls.Checked(
                    new Invocation(
                            service,
                            signature.method().getName(),
                            List.of(signature.method().getParameterTypes()),
                            values,
                            attachments),
                    request.check(),
                    typed.view());
        });
    }

    private synchronized TypedMethod method(Target method, int arguments) {
        return methods.computeIfAbsent(
                List.of(method.get(TargetKey.METHOD), arguments, method.all(TargetKey.TYPES)), unseen -> {
                    ApiJar.Signature signature =
                            api.method(DubboEncoder.methodName(method), arguments, DubboEncoder.typeNames(method));
                    DubboSerialization.Classes classes = serialization.classesOf(api.declaredBy(signature));
                    Class<?> reply = signature.reply().getRawClass();
                    return new TypedMethod(signature, (used, value) -> show(used, value, classes, reply));
                });
    }

    /** A reply that the declared classes cannot hold, such as one with a subclass of an abstract one, is shown as maps. */
    private JsonNode show(DubboSerialization used, ByteBuf value, DubboSerialization.Classes classes, Class<?> type)
            throws IOException {
        try {
            return json.write(classes.read(value.slice(), type));
        } catch (IOException | RuntimeException | LinkageError unfit) {
            return JavaCalls.View.PLAIN.json(used, value);
        }
    }

    private static <T> T loading(Supplier<T> step) {
        try {
            return step.get();
        } catch (UnsupportedClassVersionError e) {
            throw new BadInputException("the api-jar is for a newer Java than this one; set JAVA_HOME to that Java");
        } catch (ExceptionInInitializerError e) {
            throw new BadInputException("a class of the api-jar cannot be initialised: " + FailureKind.describe(e));
        } catch (LinkageError | TypeNotPresentException e) {
            throw new BadInputException("the interface needs a class that cannot be loaded: " + FailureKind.describe(e)
                    + "; give api-jar once more for each jar that holds its types");
        }
    }
}

package rpcbench.load.service;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.load.protocol.DubboSerialization;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.load.protocol.ObjectJson;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JsonNode;

/** Calls that carry the interface's own classes, as those of a real consumer do. */
final class TypedCallEncoder implements DubboEncoder.CallStyle {
    private final List<Path> jars;
    private final Map<String, Api> interfaces = new HashMap<>();
    private final Map<List<?>, TypedMethod> methods = new HashMap<>();

    private record Api(ApiJar jar, DtoJson json) {}

    private record TypedMethod(ApiJar.Signature signature, DtoJson json, JavaCalls.View view) {}

    /** @param scratch where to put a jar that this host was sent */
    TypedCallEncoder(Target target, TargetFiles sources, Path scratch) {
        jars = target.all(TargetKey.API_JAR).stream()
                .map(jar -> sources.onThisHost(jar, scratch))
                .toList();
    }

    @Override
    public JavaCalls.Checked call(
            String service, RequestSpec request, JsonNode arguments, Map<String, String> attachments) {
        return loading(() -> {
            TypedMethod typed = method(request.method(), arguments.isArray() ? arguments.size() : -1);
            ApiJar.Signature signature = typed.signature();

            return new JavaCalls.Checked(
                    new Invocation(
                            service,
                            signature.method().getName(),
                            List.of(signature.method().getParameterTypes()),
                            typed.json().arguments(arguments, signature.parameters()),
                            attachments),
                    request.check(),
                    typed.view());
        });
    }

    private synchronized TypedMethod method(Target method, int arguments) {
        return methods.computeIfAbsent(
                List.of(
                        method.get(TargetKey.INTERFACE),
                        method.get(TargetKey.METHOD),
                        arguments,
                        method.all(TargetKey.TYPES)),
                unseen -> {
                    Api loaded = interfaces.computeIfAbsent(DubboEncoder.interfaceName(method), name -> {
                        ApiJar jar = new ApiJar(jars, name);
                        return new Api(jar, new DtoJson(jar));
                    });
                    ApiJar api = loaded.jar();
                    ApiJar.Signature signature =
                            api.method(DubboEncoder.methodName(method), arguments, JavaTypeName.of(method));
                    ClassLoader declared = api.declaredBy(signature);
                    Map<DubboSerialization, DubboSerialization.Classes> classes = new ConcurrentHashMap<>();
                    Class<?> reply = signature.reply().getRawClass();
                    return new TypedMethod(
                            signature,
                            loaded.json(),
                            (used, value, wanted) -> show(
                                    used,
                                    value,
                                    classes.computeIfAbsent(used, first -> first.classesOf(declared)),
                                    reply,
                                    wanted));
                });
    }

    /** A reply that the declared classes cannot hold, such as one with a class from another jar, is shown as maps. */
    private static JsonNode show(
            DubboSerialization used,
            ByteBuf value,
            DubboSerialization.Classes classes,
            Class<?> type,
            Predicate<String> wanted)
            throws IOException {
        try {
            return ObjectJson.of(classes.read(value.slice(), type), wanted);
        } catch (IOException | RuntimeException | LinkageError | StackOverflowError unfit) {
            return JavaCalls.View.PLAIN.json(used, value, wanted);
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

package rpcbench.load.service;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Syntax;
import rpcbench.load.protocol.DubboSerialization;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.load.protocol.Requests;
import rpcbench.load.protocol.ThriftCallTemplate;
import rpcbench.load.protocol.ThriftCalls;
import rpcbench.load.variables.Values;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.schema.Idl;
import rpcbench.schema.ThriftMethod;
import rpcbench.wire.UserService;

/** The methods of an IDL: as Thrift calls, or for a handler that Dubbo hosts, as calls of its Java interface. */
public final class ThriftEncoders {
    private final Target target;
    private final TargetFiles sources;
    private final Idl idl;
    private final Map<String, ThriftMethod> methods = new ConcurrentHashMap<>();

    private enum Transport {
        FRAMED,
        BUFFERED
    }

    ThriftEncoders(Target target, TargetFiles sources) {
        this.target = target;
        this.sources = sources;
        idl = idl(target, sources);
    }

    /** The one that the target names. */
    public static Idl idl(Target target, TargetFiles sources) {
        return new Idl(
                Path.of(target.get(TargetKey.IDL)),
                target.all(TargetKey.INCLUDE).stream().map(Path::of).toList(),
                new Idl.Source() {
                    @Override
                    public boolean exists(Path file) {
                        return sources.exists(file.toString());
                    }

                    @Override
                    public String text(Path file) {
                        return sources.text(file.toString());
                    }
                });
    }

    static boolean isFramed(Target target) {
        return target.parse(TargetKey.TRANSPORT, Syntax.choice(Transport.class)).orElse(Transport.FRAMED)
                == Transport.FRAMED;
    }

    RequestEncoder of(List<RequestSpec> requests, Settings settings, Path scratch) {
        if (target.has(TargetKey.JAR)) {
            UserService service = UserService.load(
                    sources.onThisHost(target.get(TargetKey.JAR), scratch), target.get(TargetKey.SERVICE));
            var unused = service.handler(target.get(TargetKey.CLASS));
            requests.forEach(request -> TypedCalls.javaMethod(service, method(request)));
            if (!settings.get(Keys.SERVER).isThrift()) {
                DubboSerialization serial = DubboSerialization.of(settings);
                TypedCalls typed = new TypedCalls(service, serial);
                Requests<JavaCalls.Checked> calls =
                        RequestEncoding.of(requests, request -> typed.call(method(request), request));
                return endpoint -> JavaCalls.adapters(endpoint.scheme(), false, settings, calls)
                        .apply(endpoint);
            }
        }
        Choices.Encoding encoding = settings.get(Keys.PROTOCOL);
        boolean framed = isFramed(target);
        Requests<ThriftCalls.Encoded> calls = RequestEncoding.of(
                requests, request -> encode(request, encoding, framed), template -> filler(template, encoding, framed));
        return endpoint -> new ThriftCalls(encoding, framed, calls);
    }

    ThriftCalls.Encoded encode(RequestSpec request, Choices.Encoding encoding, boolean framed) {
        ThriftMethod method = method(request);
        String prefix = request.method().find(TargetKey.MULTIPLEX).orElse("");
        return request.fromJson(
                "{}",
                arguments -> new ThriftCalls.Encoded(method, prefix, arguments, request.check(), encoding, framed));
    }

    private Optional<Function<Values, ThriftCalls.Encoded>> filler(
            RequestTemplate template, Choices.Encoding encoding, boolean framed) {
        return Optional.ofNullable(template.json(RequestSpec.STRICT))
                .flatMap(arguments -> ThriftCallTemplate.of(
                        encode(RequestEncoding.sample(template), encoding, framed), arguments, encoding, framed))
                .map(call -> call::fill);
    }

    private ThriftMethod method(RequestSpec request) {
        ThriftMethod method = methods.computeIfAbsent(request.method().get(TargetKey.METHOD), idl::method);
        if (method.oneway() && request.method().has(TargetKey.EXPECT)) {
            throw new BadInputException(method.name() + " is oneway, and has no reply to expect anything of");
        } else if (method.oneway() && target.has(TargetKey.JAR)) {
            throw new BadInputException(
                    method.name() + " is oneway, so no reply would show how fast a server model runs it");
        }
        return method;
    }
}

package rpcbench.load.methods;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.Words;
import rpcbench.load.registry.RegistryListing;
import rpcbench.load.service.TargetPreparer;
import rpcbench.load.service.ThriftEncoders;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.process.control.PeerException;

/** The methods that a target's files or its server describe. */
public final class MethodCatalog {
    private final Target target;
    private final TargetFiles sources;

    /** @param given its URL may be missing, if a file describes the service */
    public MethodCatalog(Target given, TargetFiles sources) {
        this.sources = sources;
        target = (given.has(TargetKey.URL) ? given : given.with(TargetKey.URL, List.of(usualUrl(given))))
                .expanded(sources);
    }

    /** That of the target, or if none was given, the usual address of its protocol on this machine. */
    public String url() {
        return target.get(TargetKey.URL);
    }

    /** One line for each method, or for a registry, one for each interface, group and version. */
    public List<String> listing() {
        if (!target.scheme().isRegistry()) {
            return methods().stream().map(ServiceMethod::toString).toList();
        }
        List<ServiceMethod> known = target.has(TargetKey.API_JAR) ? methods() : List.of();
        List<String> lines = new ArrayList<>();
        for (RegistryListing.Service service : registered()) {
            lines.add(service.toString());
            List<String> typed = known.stream()
                    .filter(method -> method.name().startsWith(service.name() + "."))
                    .map(method -> method.toString().substring(service.name().length() + 1))
                    .toList();
            (typed.isEmpty() ? service.methods() : typed).forEach(method -> lines.add("  " + method));
        }
        return lines;
    }

    /** The options that call the target's {@code method} with sample data: one set for each overload. */
    public List<Map<TargetKey, List<String>>> calls() {
        String typed = target.get(TargetKey.METHOD);
        List<ServiceMethod> all = methods();
        List<ServiceMethod> named =
                all.stream().filter(method -> method.isNamed(typed)).toList();
        List<String> names = named.stream().map(ServiceMethod::name).distinct().toList();
        if (named.isEmpty()) {
            boolean bare = typed.matches("\\w+");
            throw new BadInputException("method "
                    + Words.unknown(
                            typed,
                            all.stream()
                                    .map(method -> bare ? method.name().replaceFirst(".*[./]", "") : method.name())
                                    .distinct()
                                    .toList()));
        } else if (names.size() > 1) {
            throw new BadInputException(
                    "method " + Words.quote(typed) + " is ambiguous; write one of: " + String.join(", ", names));
        }
        List<Map<TargetKey, List<String>>> calls =
                named.stream().map(method -> method.call().get()).toList();
        Map<TargetKey, List<String>> service = target.scheme().isRegistry() ? groupAndVersion(names.get(0)) : Map.of();
        return calls.stream()
                .filter(call -> calls.stream().noneMatch(this::hasGivenTypes) || hasGivenTypes(call))
                .map(call -> {
                    Map<TargetKey, List<String>> whole = new EnumMap<>(call);
                    whole.putAll(service);
                    // A URL's path may put a context path before the interface.
                    if (target.find(TargetKey.INTERFACE)
                            .filter(name -> name.contains("/"))
                            .isPresent()) {
                        whole.put(TargetKey.INTERFACE, target.all(TargetKey.INTERFACE));
                    }
                    return whole;
                })
                .toList();
    }

    private boolean hasGivenTypes(Map<TargetKey, List<String>> call) {
        Function<List<String>, String> simple =
                types -> String.join(",", types).replaceAll("\\s|<.*?>+|[\\w.]+[.$]", "");
        return target.has(TargetKey.TYPES)
                && simple.apply(target.all(TargetKey.TYPES))
                        .equals(simple.apply(call.getOrDefault(TargetKey.TYPES, List.of())));
    }

    private List<ServiceMethod> methods() {
        List<ServiceMethod> methods;
        if (target.has(TargetKey.IDL)) {
            methods = ThriftMethods.of(ThriftEncoders.idl(target, sources));
        } else if (target.has(TargetKey.API_JAR)) {
            methods = JavaMethods.of(
                    target.all(TargetKey.API_JAR).stream()
                            .map(jar -> sources.onThisHost(jar, Path.of("")))
                            .toList(),
                    target.find(TargetKey.INTERFACE).map(name -> name.strip().replaceFirst(".*/", "")));
        } else if (target.scheme() == Endpoint.Scheme.GRPC) {
            methods = GrpcMethods.of(new TargetPreparer(sources, Path.of(""), null).protoFiles(target));
        } else {
            throw new BadInputException(
                    TargetKey.API_JAR.suits(target.scheme())
                            ? "a Dubbo provider does not tell the types of its methods; give --api-jar, the jar that its consumers depend on"
                            : "this kind of server does not list its methods; for Thrift, give --idl");
        }
        if (methods.isEmpty()) {
            throw new BadInputException(
                    target.has(TargetKey.API_JAR)
                            ? "no api-jar holds such an interface; give the jar that consumers depend on, not the application's own"
                            : "it describes no service with a method");
        }
        return methods;
    }

    private List<RegistryListing.Service> registered() {
        List<RegistryListing.Service> services = RegistryListing.of(target).stream()
                .filter(service -> target.find(TargetKey.INTERFACE)
                        .map(name -> ("." + service.name()).endsWith("." + name.strip()))
                        .orElse(true))
                .filter(service ->
                        allows(TargetKey.GROUP, service.group()) && allows(TargetKey.VERSION, service.version()))
                .toList();
        if (services.isEmpty()) {
            throw new PeerException(
                    "the registry lists no such provider; check its namespace, and any --interface, --group and --version");
        }
        return services;
    }

    private boolean allows(TargetKey key, String value) {
        return target.find(key)
                .map(given -> given.equals("*") || given.equals(value))
                .orElse(true);
    }

    /** Those of the first provider that has the method's interface. */
    private Map<TargetKey, List<String>> groupAndVersion(String method) {
        String name = method.substring(0, method.lastIndexOf('.'));
        RegistryListing.Service service = registered().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new PeerException("the registry lists no provider of " + name));
        return Map.of(
                TargetKey.GROUP, service.group().isEmpty() ? List.of() : List.of(service.group()),
                TargetKey.VERSION, service.version().isEmpty() ? List.of() : List.of(service.version()));
    }

    private static String usualUrl(Target target) {
        Endpoint.Scheme scheme = Stream.of(
                        Map.entry(TargetKey.IDL, Endpoint.Scheme.THRIFT),
                        Map.entry(TargetKey.API_JAR, Endpoint.Scheme.DUBBO),
                        Map.entry(TargetKey.DESCRIPTOR_SET, Endpoint.Scheme.GRPC))
                .filter(file -> target.has(file.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "give --idl, --api-jar or --descriptor-set, or the URL of a gRPC server or of a registry"));
        return new Endpoint(scheme, Endpoint.LOOPBACK, scheme.defaultPort()).toString();
    }
}

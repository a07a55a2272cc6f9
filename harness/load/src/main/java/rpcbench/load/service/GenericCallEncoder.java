package rpcbench.load.service;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import rpcbench.core.BadInputException;
import rpcbench.load.protocol.Invocation;
import rpcbench.load.protocol.JavaCalls;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.type.TypeFactory;

/** Dubbo's generic invocation, which names a method and passes maps and lists for its objects. */
final class GenericCallEncoder implements DubboEncoder.CallStyle {
    private static final String GENERIC = "generic";

    private final TypeFactory types = TypeFactory.createDefaultInstance();
    private final DtoJson json = new DtoJson(null);
    private final Map<List<String>, Parameters> byTypes = new ConcurrentHashMap<>();

    /** @param known as far as they are the JDK's, which is as far as their values can be checked */
    private record Parameters(List<String> names, List<JavaType> known) {}

    @Override
    public JavaCalls.Checked call(
            String service, RequestSpec request, JsonNode arguments, Map<String, String> attachments) {
        Parameters parameters = byTypes.computeIfAbsent(request.method().all(TargetKey.TYPES), unseen -> {
            List<JavaTypeName> given = JavaTypeName.of(request.method());
            return new Parameters(
                    given.stream().map(JavaTypeName::erased).toList(),
                    given.stream().map(name -> name.withoutOwnClasses(types)).toList());
        });
        int count = parameters.names().size();
        if (!arguments.isArray() || arguments.size() != count) {
            throw new BadInputException(
                    "expected an array with one value for each of the types, of which there are " + count);
        }
        Map<String, String> all = new HashMap<>(attachments);
        all.putIfAbsent(GENERIC, "true");
        // In Dubbo's other generic modes, such as gson, an argument is a text that the provider decodes.
        List<JavaType> wanted = "true".equalsIgnoreCase(all.get(GENERIC))
                ? parameters.known()
                : Collections.nCopies(count, types.constructType(Object.class));
        return new JavaCalls.Checked(
                new Invocation(
                        service,
                        "$invoke",
                        List.of(String.class, String[].class, Object[].class),
                        List.of(
                                DubboEncoder.methodName(request.method()),
                                parameters.names().toArray(String[]::new),
                                json.arguments(arguments, wanted).toArray()),
                        all),
                request.check(),
                JavaCalls.View.PLAIN);
    }
}

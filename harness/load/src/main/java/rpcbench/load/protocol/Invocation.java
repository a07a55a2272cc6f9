package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.dubbo.rpc.TriRpcStatus;
import org.apache.dubbo.rpc.protocol.tri.TripleCustomerProtocolWrapper.TripleRequestWrapper;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Json;
import rpcbench.idl.EchoService;
import rpcbench.wire.Payload;

/**
 * One call of a Java interface's method, as Dubbo and Triple carry it.
 *
 * @param service the interface's name, after the provider's context path if it has one
 * @param attachments with its group and version, if it has any
 */
public record Invocation(
        String service,
        String method,
        List<Class<?>> types,
        List<@Nullable Object> arguments,
        Map<String, String> attachments) {
    private static final String NO_VERSION = "0.0.0";

    static Invocation echo(Payload payload) {
        return new Invocation(
                EchoService.class.getName(),
                payload.method(),
                List.of(payload.type()),
                List.of(payload.value()),
                Map.of());
    }

    /** The body of a request in Dubbo's protocol. */
    byte[] dubboBody(DubboSerialization serial) {
        String version = attachments.getOrDefault("version", NO_VERSION);
        String name = service.substring(service.lastIndexOf('/') + 1);
        Map<String, String> all = new HashMap<>(attachments);
        all.putAll(Map.of("path", service, "interface", name, "version", version));
        List<@Nullable Object> values = new ArrayList<>(List.of(
                "2.0.2",
                name,
                version,
                method,
                types.stream().map(Class::descriptorString).collect(Collectors.joining())));
        values.addAll(arguments);
        values.add(all);
        return serial.encode(values.toArray());
    }

    /** The message of a Triple request, which wraps each serialised argument. */
    byte[] tripleMessage(DubboSerialization serial) {
        TripleRequestWrapper.Builder wrapper =
                TripleRequestWrapper.Builder.newBuilder().setSerializeType(serial.tripleName());
        arguments.forEach(argument -> wrapper.addArgs(serial.encode(new Object[] {argument})));
        types.forEach(type -> wrapper.addArgTypes(type.getName()));
        return wrapper.build().toByteArray();
    }

    String triplePath() {
        return "/" + service + "/" + method;
    }

    /** HTTP/2 writes names in lower case, so one more header tells Triple how the attachments are really spelled. */
    List<Map.Entry<String, String>> tripleHeaders() {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        Map<String, String> spellings = new TreeMap<>();
        attachments.forEach((name, value) -> {
            String lowerCase = name.toLowerCase(Locale.ROOT);
            if (spellings.put(lowerCase, name) != null) {
                throw new BadInputException("Triple cannot carry two attachments named " + lowerCase + " in any case");
            } else if (!US_ASCII.newEncoder().canEncode(value)) {
                throw new BadInputException("Triple carries only ASCII in an attachment, and " + name + " holds more");
            }
            headers.add(Map.entry(name.matches("group|version") ? "tri-service-" + name : lowerCase, value));
        });
        spellings.entrySet().removeIf(spelling -> spelling.getKey().equals(spelling.getValue()));
        if (!spellings.isEmpty()) {
            headers.add(Map.entry(
                    "tri-header-convert", TriRpcStatus.encodeMessage(Json.MAPPER.writeValueAsString(spellings))));
        }
        return headers;
    }
}

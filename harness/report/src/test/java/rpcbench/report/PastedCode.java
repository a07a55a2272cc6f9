package rpcbench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.thrift.TProcessor;

/** Java snippets, each pasted into a method as a user would, and compiled. */
public final class PastedCode {
    private static final String IMPORTS = Stream.of(
                    "java.io",
                    "java.net",
                    "java.time",
                    "java.util",
                    "java.util.concurrent",
                    "org.apache.commons.pool2",
                    "org.apache.commons.pool2.impl",
                    "org.apache.thrift",
                    "org.apache.thrift.protocol",
                    "org.apache.thrift.server",
                    "org.apache.thrift.transport",
                    "org.apache.thrift.transport.layered",
                    "rpcbench.provider.netty")
            .map(name -> "import " + name + ".*;\n")
            .collect(Collectors.joining());

    private final List<String> snippets;
    private final Class<?> compiled;

    /** A server that a snippet has started. */
    public record Server(int port, Runnable stop) implements AutoCloseable {
        @Override
        public void close() {
            stop.run();
        }
    }

    /** A client that a snippet has made, calling the echo service. */
    public interface Client {
        String echo(String payload) throws Exception;
    }

    PastedCode(Collection<String> snippets, Path folder) throws IOException, ClassNotFoundException {
        this.snippets = List.copyOf(snippets);
        Path source = Files.writeString(
                folder.resolve("Pasted.java"),
                this.snippets.stream()
                        .map(this::method)
                        .collect(Collectors.joining("\n", IMPORTS + "public class Pasted {\n", "}")));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();
        compiled = new URLClassLoader(
                        new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())
                .loadClass("Pasted");
    }

    Server server(String snippet, TProcessor processor) throws ReflectiveOperationException {
        return (Server) compiled.getMethod(name(snippet), TProcessor.class, InetSocketAddress.class)
                .invoke(null, processor, new InetSocketAddress("127.0.0.1", 0));
    }

    Client client(String snippet, int port) throws ReflectiveOperationException {
        return (Client) compiled.getMethod(name(snippet), int.class).invoke(null, port);
    }

    private String name(String snippet) {
        return "snippet" + snippets.indexOf(snippet);
    }

    private String method(String snippet) {
        if (snippet.contains("class ThriftClient")) {
            return """
                    public static rpcbench.report.PastedCode.Client %s(int serverPort) {
                    %s
                    var client = new ThriftClient("127.0.0.1", serverPort);
                    return payload -> client.call(protocol -> new rpcbench.idl.generated.Bench.Client(protocol).echo(payload));
                    }""".formatted(name(snippet), snippet);
        }
        String port =
                snippet.contains("TServerSocket(") ? "socket.getServerSocket().getLocalPort()" : "socket.getPort()";
        return """
                public static Object %s(TProcessor processor, InetSocketAddress address) throws Exception {
                %s
                return new rpcbench.report.PastedCode.Server(%s);
                }""".formatted(
                        name(snippet),
                        snippet,
                        snippet.contains("NettyThriftServer")
                                ? "server.port(), server::close"
                                : port + ", () -> { server.stop(); "
                                        + (snippet.contains("var workers") ? "workers.shutdownNow();" : "") + " }");
    }
}

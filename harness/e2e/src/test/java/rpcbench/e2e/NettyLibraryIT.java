package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the manual: installs the Netty server with Maven, and uses it from a project outside the checkout. */
@Tag("slow")
class NettyLibraryIT {
    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>shop</groupId>
              <artifactId>shop</artifactId>
              <version>1</version>
              <properties><maven.compiler.release>17</maven.compiler.release></properties>
              <dependencies>%s</dependencies>
            </project>
            """;

    /** The service has one method, ping, which takes and returns nothing. */
    private static final String MAIN = """
            import java.net.InetSocketAddress;
            import java.time.Duration;
            import java.util.concurrent.*;
            import org.apache.thrift.*;
            import org.apache.thrift.protocol.*;
            import org.apache.thrift.transport.TSocket;
            import org.apache.thrift.transport.layered.TFramedTransport;
            import rpcbench.provider.netty.NettyThriftServer;

            public class Main {
                static class YourService {
                    record Processor<H>(H handler) implements TProcessor {
                        public void process(TProtocol in, TProtocol out) throws TException {
                            out.writeMessageBegin(new TMessage(handler + " " + in.readMessageBegin().name, TMessageType.REPLY, 1));
                        }
                    }
                }

                static void call(NettyThriftServer server) throws TException {
                    try (var transport = new TFramedTransport(new TSocket("127.0.0.1", server.port()))) {
                        transport.open();
                        var protocol = new TBinaryProtocol(transport);
                        protocol.writeMessageBegin(new TMessage("ping", TMessageType.CALL, 1));
                        transport.flush();
                        System.out.print(protocol.readMessageBegin().name);
                    }
                    System.out.println(", stopped " + server.stop(Duration.ofSeconds(30)));
                }

                public static void main(String[] arguments) throws TException {
                    { String handler = "builder"; %s call(server); }
                    { String handler = "options"; %s call(server); ((ExecutorService) options.workers()).shutdown(); }
                }
            }
            """;

    @TempDir
    private Path folder;

    @Test
    void aProjectOutsideTheCheckoutUsesItAsAMavenDependency() throws IOException {
        Product.require("mvn");
        String page = Files.readString(Product.CHECKOUT.resolve("docs/choose-a-server/netty-server.md"));
        List<String> java = blocks(page, "java").stream()
                .map(code -> code.replaceAll("(?m)^import .*", "").replace("9090", "0"))
                .toList();
        Path sources = Files.createDirectories(folder.resolve("shop/src/main/java"));
        Files.writeString(sources.resolve("Main.java"), MAIN.formatted(java.get(0), java.get(1)));
        Files.writeString(
                folder.resolve("shop/pom.xml"),
                POM.formatted(blocks(page, "xml").get(0)));
        copyTheLibraryAndEveryPom(folder.resolve("checkout"));
        Path repository = repositoryWithoutRpcbench();

        try (Product shell = new Product(folder).with("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")) {
            String flags = " -B -q -Dmaven.repo.local=\"$0\"";
            shell.exec("sh", "-c", "cd checkout && " + blocks(page, "sh").get(0).strip() + flags, repository.toString())
                    .finish()
                    .expect(0);
            String run = "cd shop && exec mvn org.apache.maven.plugins:maven-compiler-plugin:3.16.0:compile"
                    + " org.codehaus.mojo:exec-maven-plugin:3.6.4:exec -Dexec.executable=\"$JAVA_HOME/bin/java\" '-Dexec.args=-cp %classpath Main'";

            assertThat(shell.exec("sh", "-c", run + flags, repository.toString())
                            .finish()
                            .expect(0)
                            .out())
                    .contains("builder ping, stopped true", "options ping, stopped true");
        }
        try (Stream<Path> installed = Files.list(repository.resolve("rpcbench"))) {
            assertThat(installed.map(path -> path.getFileName().toString()))
                    .containsExactlyInAnyOrder("rpcbench-parent", "rpcbench-netty-server");
        }
    }

    private static List<String> blocks(String page, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static void copyTheLibraryAndEveryPom(Path copy) throws IOException {
        Path library = Product.CHECKOUT.resolve("netty-server/src/main");
        try (Stream<Path> poms = Files.find(Product.CHECKOUT, 3, (file, attributes) -> file.endsWith("pom.xml"));
                Stream<Path> sources = Files.walk(library)) {
            for (Path file :
                    Stream.concat(poms, sources).filter(Files::isRegularFile).toList()) {
                Path target = copy.resolve(Product.CHECKOUT.relativize(file));
                Files.createDirectories(target.getParent());
                Files.copy(file, target);
            }
        }
    }

    /** It links to what Maven has already downloaded, so that the test is quick and installs nothing in the developer's own. */
    private Path repositoryWithoutRpcbench() throws IOException {
        Path own = Path.of(System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository"));
        Path repository = Files.createDirectory(folder.resolve("repository"));
        try (Stream<Path> groups = Files.list(own)) {
            for (Path group : groups.filter(each -> !each.endsWith("rpcbench")).toList()) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
        return repository;
    }
}

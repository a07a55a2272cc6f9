package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** From a service's description to a call, through the command line. */
@Tag("slow")
class MethodsIT extends EndToEnd {
    @Test
    void thePrintedCommandRunsAsItIs() throws IOException {
        int port = Product.freePort();
        String launcher = Product.HOME.resolve("rpcbench").toString();
        product.exec(
                        launcher,
                        "provider",
                        "--server",
                        "hsha",
                        "--protocol",
                        "compact",
                        "--port",
                        String.valueOf(port),
                        "--provider-jvm",
                        "brisk")
                .awaitOutput("ready on");
        String idl =
                Product.CHECKOUT.resolve("idl/src/main/thrift/bench.thrift").toString();

        String command = product.exec(
                        launcher,
                        "methods",
                        "thrift://127.0.0.1:" + port,
                        "--idl",
                        idl,
                        "--protocol",
                        "compact",
                        "--method",
                        "echo")
                .finish()
                .expect(0)
                .out();

        assertThat(product.exec("sh", "-c", "exec " + command)
                        .finish()
                        .expect(0)
                        .out())
                .contains("\"text\"");
    }

    @Test
    void everyDocumentedKindOfDubboUrlTakesDubbosFlags() throws IOException {
        String targets = Stream.of(
                        "dubbo://127.0.0.1:1",
                        "tri://127.0.0.1:1",
                        "dubbo://127.0.0.1:1/shop/a.B",
                        "zookeeper://127.0.0.1:1,127.0.0.1:2",
                        "nacos://127.0.0.1:1?namespace=test")
                .map(
                        url -> "  - {url: '" + url
                                + "', interface: a.B, method: m, types: long, data: [1], group: g, version: '*', attachments: {a: b}, tls: true}\n")
                .collect(Collectors.joining("", "target:\n", ""));
        Path plan = Files.writeString(product.path("urls.yaml"), targets);

        Product.Result result = product.exec(
                        Product.HOME.resolve("rpcbench").toString(), "run", plan.toString(), "--dry-run")
                .finish()
                .expect(0);

        assertThat(result.out() + result.err()).contains("5 cells");
    }
}

package rpcbench.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Arguments and file names, as the launcher hands them to Java. */
class InputsIT extends EndToEnd {
    @Test
    void textThatIsNotAsciiSurvivesTheCLocale() throws IOException {
        List<String> received = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            received.add(exchange.getRequestHeaders().getFirst("X-From")
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        try {
            // A script, because this JVM's own locale may be unable to pass such arguments.
            Files.writeString(product.path("run.sh"), """
                    echo 'X-From: file' > \u978b.txt
                    LC_ALL=C "$1" load "$2" -H @\u978b.txt --data '{"n":"\u84dd\u978b"}' --once
                    rm \u978b.txt
                    """);
            product.exec(
                            "sh",
                            "-e",
                            "run.sh",
                            Product.HOME.resolve("rpcbench").toString(),
                            "http://127.0.0.1:" + server.getAddress().getPort())
                    .finish()
                    .expect(0);
        } finally {
            server.stop(0);
        }

        assertThat(received).containsExactly("file{\"n\":\"\u84dd\u978b\"}");
    }

    @Test
    void aFileGivenTwiceIsCountedOnceAndTheFolderMayBeAboveThisOne() throws IOException {
        Files.writeString(Files.createDirectory(product.path("here")).resolve("wrk.txt"), "Requests/sec: 12.50\n");

        Product.Result result = product.exec(
                        "sh",
                        "-c",
                        "cd here && \"$0\" import wrk.txt ./wrk.txt --together --out ../out",
                        Product.HOME.resolve("rpcbench").toString())
                .finish()
                .expect(0);

        assertThat(result.err()).contains("./wrk.txt is given twice");
        assertThat(product.cells().get(0).get("throughput").asDouble()).isEqualTo(12.5);
    }
}

package rpcbench.load.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rpcbench.model.service.Target;

class CallQueueTest {
    @TempDir
    Path folder;

    @Test
    void whileTheWriterIsStuckCallsAreDroppedAndCountedAndTheCallerNeverWaits() throws IOException {
        Recording recording = new Recording(folder.resolve("calls"), 1000, 1 << 20);
        CallQueue queue = new CallQueue(recording);
        CompletableFuture<Target> slowDisk = new CompletableFuture<>();

        for (int call = 0; call < 100; call++) {
            queue.add(10 << 20, slowDisk::join).unanswered();
        }
        slowDisk.complete(HttpCalls.request("GET", "/", List.of(), new byte[0]));
        queue.finish(Duration.ofMinutes(1));

        assertThat(Files.readAllLines(folder.resolve("calls"))).hasSize(6);
        assertThat(recording.leftOut())
                .singleElement()
                .extracting(Recording.LeftOut::count)
                .isEqualTo(94L);
    }

    @Test
    void httpIsDecodedHoweverItsBytesAreSplitAndEachReplyFindsItsRequest() throws IOException {
        CallQueue queue = new CallQueue(new Recording(folder.resolve("calls"), 1000, 1 << 20));
        ConnectionDecoder decoder = new HttpDecoder(queue);
        String requests = "HEAD /a HTTP/1.1\r\nHost: x\r\n\r\n"
                + "POST /b HTTP/1.1\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue\r\n\r\n2\r\n\u00ff\u0001\r\n0\r\n\r\n"
                + "\u0016\u0003\u0001 not HTTP\r\n\r\n";

        for (byte each : requests.getBytes(ISO_8859_1)) {
            decoder.fromClient(Unpooled.wrappedBuffer(new byte[] {each}));
        }
        decoder.fromServer(Unpooled.copiedBuffer(
                "HTTP/1.1 200 OK\r\nContent-Length: 50\r\n\r\nHTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 302 Found\r\nContent-Length: 0\r\n\r\n",
                UTF_8));
        assertThat(queue.hasCallsInFlight()).isFalse();
        decoder.closed();
        queue.finish(Duration.ofMinutes(1));

        assertThat(Files.readAllLines(folder.resolve("calls")))
                .containsExactly(
                        "{\"method\":\"HEAD\",\"path\":\"/a\"}",
                        "{\"method\":\"POST\",\"path\":\"/b\",\"data-base64\":\"/wE=\",\"expect-status\":[\"2xx\",\"302\"],\"headers\":[\"Content-Type:\"]}");
        assertThat(queue.undecodedBytes()).isEqualTo(16);
    }
}

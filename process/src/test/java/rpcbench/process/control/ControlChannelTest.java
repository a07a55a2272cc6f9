package rpcbench.process.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.BadInputException;
import rpcbench.core.Threads;

@Timeout(60)
class ControlChannelTest {
    private final AtomicLong bytesSent = new AtomicLong();
    private final List<String> otherText = new CopyOnWriteArrayList<>();
    private final OutputStream childsOutput;
    private final Thread child;
    private final Caller caller;
    private final Service service;
    private volatile boolean slowLink;

    public interface Service {
        String repeat(String text, int times);
    }

    ControlChannelTest() throws IOException {
        Pipe down = Pipe.open();
        Pipe up = Pipe.open();
        UnaryOperator<OutputStream> link = out -> new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                for (int sent = 0; sent < length; sent += 4096) {
                    Threads.sleep(Duration.ofMillis(slowLink ? 50 : 0));
                    out.write(bytes, from + sent, Math.min(4096, length - sent));
                    bytesSent.addAndGet(4096);
                }
            }
        };
        childsOutput = link.apply(Channels.newOutputStream(up.sink()));
        Service target = (text, times) -> {
            if (times < 0) {
                throw new BadInputException("times is negative");
            }
            return text.repeat(times);
        };
        child = Threads.start(
                "child",
                () -> Callee.serve(Service.class, target, Channels.newInputStream(down.source()), childsOutput));
        caller = new Caller(
                Channels.newInputStream(up.source()),
                link.apply(Channels.newOutputStream(down.sink())),
                otherText::add);
        service = caller.proxy(Service.class, Duration.ofSeconds(20));
    }

    @AfterEach
    void hangingUpEndsTheChild() throws InterruptedException {
        slowLink = false;
        caller.hangUp();
        child.join();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aShortCallDoesNotWaitForALongUploadOrDownload(boolean upload) {
        slowLink = true;
        int size = 4 << 20;
        CompletableFuture<String> transfer = CompletableFuture.supplyAsync(
                () -> upload ? service.repeat("x".repeat(size), 0) : service.repeat("x", size));
        await().pollInterval(Duration.ofMillis(5)).until(() -> bytesSent.get() > 8192);

        assertThat(service.repeat("beat", 1)).isEqualTo("beat");
        assertThat(transfer).isNotDone();
        slowLink = false;
        assertThat(transfer.join().length()).isEqualTo(upload ? 0 : size);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x"})
    void longTextArrivesWholeWhereverItIsSplit(String shift) {
        String text = shift + "\uD83D\uDC5F".repeat(20_000) + "@rpcbench +1 \n";
        assertThat(service.repeat(text, 1)).isEqualTo(text);
    }

    @Test
    void otherOutputOfTheChildIsPassedOn() throws IOException {
        childsOutput.write("a log line\nhalf a line".getBytes(UTF_8));

        assertThat(service.repeat("a", 2)).isEqualTo("aa");
        assertThat(otherText).containsExactly("a log line", "half a line");
    }

    @Test
    void anErrorArrivesAsItsMessage() {
        assertThatThrownBy(() -> service.repeat("a", -1))
                .isInstanceOf(PeerException.class)
                .hasMessage("times is negative");
    }
}

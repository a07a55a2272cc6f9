package rpcbench.load.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DubboSerializationTest {
    @ParameterizedTest
    @EnumSource
    void anExceptionIsNamedByItsOwnClassAndNotByItsStack(DubboSerialization serial) throws IOException {
        assertThat(serial.className(Unpooled.wrappedBuffer(serial.encode(new IllegalStateException("no")))))
                .endsWith("IllegalStateException");
        assertThat(serial.className(Unpooled.wrappedBuffer(serial.encode("text"))))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theNumberThatOpensAReplyHasOneLength(DubboSerialization serial) {
        assertThat(IntStream.range(0, 6).map(kind -> serial.encodeByte(kind).length))
                .containsOnly(serial.byteLength());
    }
}

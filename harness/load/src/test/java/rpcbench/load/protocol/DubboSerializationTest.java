package rpcbench.load.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DubboSerializationTest {
    private enum Colour {
        RED
    }

    @Test
    void aTypedReplyKeepsItsClassesAfterACollection() throws IOException {
        DubboSerialization.Classes classes =
                DubboSerialization.HESSIAN2.classesOf(new ClassLoader(getClass().getClassLoader()) {});
        System.gc();

        assertThat(classes.read(Unpooled.wrappedBuffer(DubboSerialization.HESSIAN2.encode(Colour.RED)), Object.class))
                .isEqualTo(Colour.RED);
    }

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

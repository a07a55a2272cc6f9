package rpcbench.process.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import rpcbench.core.Json;
import tools.jackson.core.StreamReadConstraints;

class LargeMessageTest {
    @Test
    void aFileThatIsLongerThanJacksonsDefaultLimitForAStringArrives() throws IOException {
        int length = StreamReadConstraints.DEFAULT_MAX_STRING_LEN + 1;
        ByteArrayOutputStream sent = new ByteArrayOutputStream(length + length / 100);
        new MessageWriter(sent).write(new Message(1, "upload", Json.MAPPER.stringNode("x".repeat(length)), null));

        Message received = new MessageReader(new ByteArrayInputStream(sent.toByteArray()), text -> {}).next();

        assertThat(received.value().asString().length()).isEqualTo(length);
    }
}

package rpcbench.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LineReaderTest {
    @Test
    void everyKindOfLineEndEndsOneLine() throws IOException {
        String fillsTheBuffer = "x".repeat(8191);
        assertThat(lines(fillsTheBuffer + "\r\na\rb\n\nc")).containsExactly(fillsTheBuffer, "a", "b", "", "c");
        assertThat(lines("a\r\n")).containsExactly("a");
    }

    @Test
    void aVeryLongLineKeepsItsStartAndItsEnd() throws IOException {
        String end = "@message " + "y".repeat(17_000);
        List<String> lines = lines("start " + "x".repeat(5_000_000) + end + "\nnext");

        assertThat(lines).hasSize(2).endsWith("next");
        assertThat(lines.get(0))
                .hasSizeLessThan(4 * LineReader.KEPT_CHARS)
                .startsWith("start x")
                .contains(" [...] ")
                .endsWith(end);
    }

    private static List<String> lines(String text) throws IOException {
        List<String> lines = new ArrayList<>();
        new LineReader(new ByteArrayInputStream(text.getBytes(UTF_8))).forEach(lines::add);
        return lines;
    }
}

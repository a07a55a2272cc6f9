package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTemplateTest {
    private static final String HOSTILE = "a b; echo $HOME `id` $(id) 'q' \"d\" \\ * {{x}}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "printf %s {{x}}",
                "printf %s '{{x}}'",
                "printf %s \"{{x}}\"",
                "printf \"%s\" \"it's\" >/dev/null; printf %s {{ x }}"
            })
    void aRealShellReadsAValueAsTextInAnyQuotes(String command) throws IOException {
        assertThat(shell(CommandTemplate.fill(command, Map.of("x", List.of(HOSTILE)))))
                .isEqualTo(HOSTILE);
    }

    @Test
    void aListIsSeveralArgumentsAndAnEmptyValueIsNone() throws IOException {
        assertThat(shell(CommandTemplate.fill(
                        "printf '<%s>' {{a}} {{b}} {{c}}",
                        Map.of("a", List.of("1 2", "3"), "b", List.of(""), "c", List.of("K=v")))))
                .isEqualTo("<1 2><3><K=v>");
    }

    @Test
    void aValueThatNeedsQuotingIsRefusedWhereQuotingIsNotSafe() {
        assertThat(CommandTemplate.fill("echo \"$(echo {{x}})\"", Map.of("x", List.of("16"))))
                .isEqualTo("echo \"$(echo 16)\"");
        assertThatThrownBy(() -> CommandTemplate.fill("echo \"$(echo {{x}})\"", Map.of("x", List.of(HOSTILE))))
                .hasMessageContaining("pass it through env");
    }

    private static String shell(String command) throws IOException {
        return new String(
                new ProcessBuilder("sh", "-c", command).start().getInputStream().readAllBytes(), UTF_8);
    }
}

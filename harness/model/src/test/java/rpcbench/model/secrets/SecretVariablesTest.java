package rpcbench.model.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretVariablesTest {
    private final Scrubber scrubber = new Scrubber();
    private final SecretVariables variables =
            new SecretVariables(scrubber, Map.of("RPCBENCH_TOKEN", "from-env-1", "DB", "from-env-2"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--password=hid3n --threads 1",
                "--password hid3n",
                "--password 'hid3n $x; \"y' z",
                "--password=\"hid3n \\\" y\"",
                "'--password=$hid3n y'",
                "--password=hid3n\\ y'z'\"w\"",
                "--password=hid3n$PATH",
                "JAVA_OPTS='-Xmx1g -Ddb.password=hid3n&x -Da=b'",
                "JAVA_OPTS=\"-Da=$PATH --token hid3n\"",
                "'jdbc:mysql://db/shop?password=hid3n&ssl=true' redis://:hid3n2@cache",
                "-phid3n99 --password=hid3n99",
                "--config '{\"secret\": \"hid3n\"}' -u me:hid3n",
                "\"${UNSET_PASSWORD:-hid3n}\"",
                "--token \\\n hid3n; echo --password; echo visible"
            })
    void aStoredCommandHoldsNoSecretAndGivesTheSameArguments(String arguments) throws IOException {
        String typed = "printf '[%s]' " + arguments;
        String stored = variables.concealCommand(typed);

        assertThat(stored).doesNotContain("hid3n");
        assertThat(output(stored, variables.valuesIn(stored))).isEqualTo(output(typed, Map.of()));
        assertThat(variables.concealCommand(stored)).isEqualTo(stored);
        assertThat(scrubber.scrub(stored)).isEqualTo(stored);
    }

    @Test
    void eachValueGetsAVariableOfItsOwnThatIsNotInUse() {
        assertThat(variables.concealCommand("DB_PASSWORD=1 app --threads 1 --token=a --token=b --token=a"))
                .isEqualTo("DB_PASSWORD=\"${RPCBENCH_DB_PASSWORD}\" app --threads 1 --token=\"${RPCBENCH_TOKEN_2}\""
                        + " --token=\"${RPCBENCH_TOKEN_3}\" --token=\"${RPCBENCH_TOKEN_2}\"");
    }

    @Test
    void aUsersOwnVariableStaysInTheCommandAndItsValueLeavesTheLog() {
        String command = "app --password \"$DB\" --token=$(cat f) --secret {{secret}} --max-tokens 100";

        assertThat(variables.concealCommand(command)).isEqualTo(command);
        assertThat(scrubber.scrubLog("tried from-env-2")).isEqualTo("tried REDACTED");
    }

    @Test
    void aVariableIsFilledFromTheEnvironmentOrRefusedByName() {
        assertThat(variables.fill("t=${RPCBENCH_TOKEN} ${HOME}")).isEqualTo("t=from-env-1 ${HOME}");
        assertThatThrownBy(() -> variables.fill("${RPCBENCH_A} ${RPCBENCH_B}"))
                .hasMessageContainingAll("RPCBENCH_A is not set", "RPCBENCH_B is not set");
    }

    private static String output(String command, Map<String, String> environment) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", command).redirectErrorStream(true);
        shell.environment().putAll(environment);
        return new String(shell.start().getInputStream().readAllBytes(), UTF_8);
    }
}

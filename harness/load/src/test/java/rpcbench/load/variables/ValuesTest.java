package rpcbench.load.variables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.model.service.TargetFiles;

/** The generators and the CSV reader. */
class ValuesTest {
    private static final int DRAWS = 60_000;

    @Test
    void randomIsUniformAndZipfFallsAsOneOverTheRank() {
        Map<String, Long> uniform = counts("random:-1..1");
        Map<String, Long> zipf = counts("zipf:11..13");

        assertThat(uniform)
                .containsOnlyKeys("-1", "0", "1")
                .allSatisfy((value, count) -> assertThat(count).isCloseTo(DRAWS / 3, withinPercentage(3)));
        assertThat(zipf)
                .containsOnlyKeys("11", "12", "13")
                .allSatisfy((value, count) -> assertThat(count * (Long.parseLong(value) - 10))
                        .isCloseTo(DRAWS * 6 / 11, withinPercentage(3)));
    }

    @Test
    void uuidsAreDistinctAndOfVersionFour() {
        assertThat(counts("uuid").keySet())
                .hasSize(DRAWS)
                .allMatch(text -> UUID.fromString(text).version() == 4
                        && UUID.fromString(text).variant() == 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,b\n1,x\n2,y",
                "\r\n\"a\",\"b\"\r\n\"1\",\"x\"\r\n,\r\n2,y\r\n\r\n",
                "a, b\r1, x\r2, y\r",
                "a,b,,\n1,x\n2,y,,,"
            })
    void aFileAsSpreadsheetsSaveItGivesTheSameRows(String text) {
        for (byte[] bytes : List.of(text.getBytes(UTF_8), text.getBytes(UTF_16))) {
            CsvTable table = CsvTable.read("t.csv", bytes);

            assertThat(table.rows()).isEqualTo(2);
            assertThat(table.variables())
                    .extracting(column -> column.name() + column.value(Values.of(0)) + column.value(Values.of(3)))
                    .containsExactly("a12", "bxy");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "a;b/1;2 # semicolons",
                "a\tb/1\t2 # tabs",
                "\"a\";\"b\"/\"1\";\"2\" # semicolons",
                "a,b/1,2//3 # row 4 has 1 cells",
                "a,b/1,\"2 # check its quotes",
                "a,a/1,2 # columns 1 and 2",
                "a,b # at least one row",
                "a/caf\u00e9s # save it as CSV in UTF-8"
            })
    void anyOtherFileIsRefusedWithItsCause(String lines, String message) {
        assertThatThrownBy(() -> CsvTable.read("t.csv", lines.replace('/', '\n').getBytes(ISO_8859_1)))
                .hasMessageContaining(message);
    }

    private static Map<String, Long> counts(String definition) {
        Variable variable = Generators.parse("v", definition, 7, TargetFiles.of(Map.of()));
        return LongStream.range(0, DRAWS)
                .mapToObj(number -> variable.value(Values.of(number)))
                .collect(Collectors.groupingBy(value -> value, Collectors.counting()));
    }
}

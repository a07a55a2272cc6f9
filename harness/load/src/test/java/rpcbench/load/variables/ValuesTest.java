package rpcbench.load.variables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rpcbench.core.BadInputException;
import rpcbench.model.service.CsvFile;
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
    void zipfCoversARangeOfOneValueAndOneOfEighteenDigits() {
        long ofTenDigitsOrMore = counts("zipf:1..999999999999999999").entrySet().stream()
                .filter(value -> value.getKey().length() >= 10)
                .mapToLong(Map.Entry::getValue)
                .sum();

        // The logarithm of 10^9, over the harmonic number of 10^18.
        assertThat((double) ofTenDigitsOrMore / DRAWS).isCloseTo(20.72 / 42.02, withinPercentage(3));
        assertThat(counts("zipf:5..5")).containsOnlyKeys("5");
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
                "a,b,,\n1,x\n2,y,,,",
                "a;b\n1;x\n2;y",
                "\"a\"\t\"b\"\n1\tx\n2\ty",
                "sep=:\r\na:b\r\n1:x\r\n2:y",
                "Users, as of May; all\n\na;b\n1;x\n2;y"
            })
    void aFileAsSpreadsheetsSaveItGivesTheSameRows(String text) {
        for (byte[] bytes : List.of(text.getBytes(UTF_8), text.getBytes(UTF_16))) {
            CsvTable table = table(bytes, null);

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
                "a,b/1,2//3 # row 4 has 1 cells",
                "a,b/1,\"2 # check its quotes",
                "a,a/1,2 # columns 1 and 2",
                "a,b # at least one row",
                "a/caf\u00e9s # --csv-encoding"
            })
    void anyOtherFileIsRefusedWithItsCause(String lines, String message) {
        assertThatThrownBy(() -> table(lines.replace('/', '\n').getBytes(ISO_8859_1), null))
                .hasMessageContaining(message);
    }

    @Test
    void aCodePageIsReadWhenItIsNamed() {
        Charset gbk = Charset.forName("GBK");

        assertThat(table("a\n\u738b\u4e94".getBytes(gbk), gbk)
                        .variables()
                        .get(0)
                        .value(Values.of(0)))
                .isEqualTo("\u738b\u4e94");
    }

    @Test
    void aFileThatTheHeapCannotHoldIsRefused() {
        byte[] bytes = IntStream.range(0, 5000)
                .mapToObj(row -> row + "," + "x".repeat(200))
                .collect(Collectors.joining("\n", "a,b\n", ""))
                .getBytes(UTF_8);
        CsvFile file = new CsvFile("t.csv", bytes, null, Set.of("a"));

        assertThat(new CsvTable(file, 50 << 20).variables().get(0).value(Values.of(4321)))
                .isEqualTo("4321");
        assertThatThrownBy(() -> new CsvTable(file, 41 << 20))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("-Xmx");
    }

    private static CsvTable table(byte[] bytes, @Nullable Charset charset) {
        return new CsvTable(new CsvFile("t.csv", bytes, charset, Set.of("a")), Long.MAX_VALUE);
    }

    private static Map<String, Long> counts(String definition) {
        Variable variable = Generators.parse("v", definition, 7, TargetFiles.of(Map.of()));
        return LongStream.range(0, DRAWS)
                .mapToObj(number -> variable.value(Values.of(number)))
                .collect(Collectors.groupingBy(value -> value, Collectors.counting()));
    }
}

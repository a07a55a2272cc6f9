package rpcbench.model.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            java -jar a.jar                      | a.b-c     | 8     | java -Da.b-c=8 -jar a.jar
            cd java && X=1 /opt/bin/java A       | a.b-c     | x;y   | cd java && X=1 /opt/bin/java '-Da.b-c=x;y' A
            java -Da.b-c=2 -Dza.b-c=2 A          | a.b-c     | 8     | java -Da.b-c=8 -Dza.b-c=2 A
            java A '--a.bC=2' '--d=3'            | a.b-c     | 8     | java A '--a.bC=8' '--d=3'
            ./start --lang java x                | a.b-c     | 8     | _JAVA_OPTIONS="$_JAVA_OPTIONS -Da.b-c=8" ./start --lang java x
            cd a && ./start                      | heap      | 1024m | export _JAVA_OPTIONS="$_JAVA_OPTIONS -Xmx1024m"; cd a && ./start
            java -Xmx64m A                       | heap      | 256m  | java -Xmx256m A
            java -XX:+UseSerialGC A              | collector | G1GC  | java -XX:+UseG1GC A
            """)
    void aSettingGoesWhereItTakesEffect(String command, String name, String value, String expected) {
        assertThat(new ServiceSettings(command, List.of()).commandFor(Map.of(name, value)))
                .isEqualTo(expected);
    }

    @Test
    void aPlaceHasTodaysValueUnlessItIsChangedAndTheDiagnosisLeavesItsSettingAlone() {
        ServiceSettings service = new ServiceSettings(
                "java {{memory}} -Dpool.size={{pool}} A --threads=4 {{port}}",
                List.of(
                        new TuneGoal.Choice("memory", List.of("", "-Xms1g -Xmx1g")),
                        new TuneGoal.Choice("pool", List.of("2", "8"))));

        assertThat(service.commandFor(Map.of("memory", "-Xms1g -Xmx1g")))
                .isEqualTo("java -Xms1g -Xmx1g -Dpool.size=2 A --threads=4 {{port}}");
        assertThat(Stream.of("pool.size", "heap", "collector", "threads").filter(service::isChosenByUser))
                .containsExactly("pool.size", "heap");
        assertThat(service.properties(Map.of("pool", "8", "threads", "8", "collector", "G1GC", "a.b", "1")))
                .containsOnlyKeys("a.b");
    }
}

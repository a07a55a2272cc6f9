package rpcbench.model;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import rpcbench.core.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Most stored names come from record components, so a rename in Java would silently change the format. Each file in
 * {@code stored-names} holds every released field of one record. A field that is added later must be optional, so these
 * files never have to change.
 */
class StoredNamesTest {
    static Stream<Arguments> records() {
        return Stream.of(
                Arguments.of("run", RunHeader.class),
                Arguments.of("launch", LaunchRecord.class),
                Arguments.of("trial", TrialRecord.class),
                Arguments.of("journal-entry", Journal.Entry.class));
    }

    @ParameterizedTest
    @MethodSource("records")
    void everyReleasedFieldIsReadAndWrittenBackUnderItsName(String file, Class<?> type) throws IOException {
        try (InputStream stored = requireNonNull(getClass().getResourceAsStream("/stored-names/" + file + ".json"))) {
            ObjectNode read = (ObjectNode) Json.MAPPER.readTree(stored);
            // The migration moves the fields that describe a run's goal, and Format1Test follows those.
            JsonNode released = type == RunHeader.class ? Format1.migrate(read) : read;
            String written = Json.MAPPER.writeValueAsString(Json.MAPPER.treeToValue(released, type));

            assertThat(values("", released))
                    .as("the released fields")
                    .isSubsetOf(values("", Json.MAPPER.readTree(written)).toList());
        }
    }

    /** Every value in the tree as {@code path=value}. */
    private static Stream<String> values(String path, JsonNode node) {
        if (node.isObject()) {
            return node.properties().stream().flatMap(field -> values(path + "/" + field.getKey(), field.getValue()));
        } else if (node.isArray()) {
            return IntStream.range(0, node.size()).boxed().flatMap(i -> values(path + "/" + i, node.get(i)));
        }
        return Stream.of(path + "=" + node);
    }
}

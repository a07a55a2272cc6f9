package rpcbench.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.core.Json;
import rpcbench.model.plan.DecisionSpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A run of format 1 gets the goal that its other fields imply. */
class Format1Test {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "import   | 'hosts': [], 'plan': {}",
                "rank     | 'hosts': [{}], 'command': './rpcbench run load', 'plan': {}",
                "measure  | 'hosts': [{}], 'command': './rpcbench load http://a', 'plan': {}",
                "capacity | 'hosts': [{}], 'search': {'step': 'PT2S'}, 'plan': {}",
                "versus   | 'hosts': [{}], 'plan': {'decision': {'max_regression': 0.1}}",
            },
            quoteCharacter = '"')
    void eachKindOfRunIsRecognised(String goal, String fields) {
        JsonNode header = Format1.migrate(
                Json.MAPPER.readTree("{" + fields.replace('\'', '"') + "}").asObject());

        assertThat(header.at("/plan/goal/name").asString()).isEqualTo(goal);
        assertThat(header.has("search") || header.at("/plan/decision").has("max_regression"))
                .isFalse();
    }

    @Test
    void aPlanStoredWithoutDecisionKeysHasFixedRoundsOfWholeWindows() {
        ObjectNode stored = (ObjectNode) Json.MAPPER.readTree("{\"hosts\": [{}], \"plan\": {\"rounds\": 5}}");

        assertThat(Json.MAPPER.treeToValue(Format1.migrate(stored).at("/plan/decision"), DecisionSpec.class))
                .isEqualTo(DecisionSpec.FIXED);
    }
}

package rpcbench.load.record;

import java.util.List;
import rpcbench.load.protocol.ReplyOutcome;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JsonNode;

/** Notes how the service answered a recorded call, so that a replay can tell when it gets other answers. */
final class Outcomes {
    private Outcomes() {}

    static Target noted(Target call, JsonNode reply) {
        return ReplyOutcome.of(reply)
                .map(outcome -> call.with(TargetKey.OUTCOME, List.of(outcome.value())))
                .orElse(call);
    }
}

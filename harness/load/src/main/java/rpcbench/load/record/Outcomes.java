package rpcbench.load.record;

import java.util.List;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JsonNode;

/** Notes how the service answered a recorded call, so that a replay can tell when it gets other answers. */
final class Outcomes {
    private Outcomes() {}

    static Target noted(Target call, JsonNode reply) {
        JsonNode code = reply.path("code");
        return code.isIntegralNumber() ? call.with(TargetKey.OUTCOME, List.of(code.asString())) : call;
    }
}

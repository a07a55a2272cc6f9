package rpcbench.load.record;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import rpcbench.model.service.Target;

/**
 * A call that a file tells of.
 *
 * @param server the URL that it went to, as far as the file says
 */
record LoggedCall(Target call, @Nullable Instant time, String server) {}

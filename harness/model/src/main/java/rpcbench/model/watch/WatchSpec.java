package rpcbench.model.watch;

import org.jspecify.annotations.Nullable;

/**
 * Where to look at a service.
 *
 * @param pid its process on the watching host; the processes below that one are included
 * @param metrics the URL of its Prometheus endpoint
 */
public record WatchSpec(@Nullable Long pid, @Nullable String metrics) {}

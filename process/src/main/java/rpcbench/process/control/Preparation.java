package rpcbench.process.control;

import java.util.List;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Settings;

/**
 * What one process must do in the next trial.
 *
 * @param providers where a consumer sends its calls
 * @param index which of the trial's consumers this is
 * @param sleeps false to skip the workload's sleeps, as a warm-up does
 */
public record Preparation(Settings settings, List<Endpoint> providers, int index, boolean sleeps) {}

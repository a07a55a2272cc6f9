package rpcbench.model;

import java.util.List;

/**
 * How far the run has come through its data.
 *
 * @param next one more than the highest request number that was used
 * @param repeated a sentence for each file whose end the run has passed, so that its lines were sent again
 */
public record DataPosition(long next, List<String> repeated) {}

package rpcbench.model.capacity;

import java.time.Duration;

/**
 * The burst that a safe rate must survive.
 *
 * @param length of the burst, which is at twice the capacity
 * @param recover how long after its end the objective must hold again
 */
public record BurstGoal(Duration length, Duration recover) {}

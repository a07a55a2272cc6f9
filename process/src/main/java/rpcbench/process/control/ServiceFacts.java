package rpcbench.process.control;

import java.util.List;
import java.util.Map;

/**
 * What a running process reports about itself.
 *
 * @param inForce settings as read back from the live objects
 */
public record ServiceFacts(int port, List<String> jvmFlags, Map<String, String> inForce) {}

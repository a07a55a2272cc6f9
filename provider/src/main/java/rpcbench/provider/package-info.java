/** The workload behind each server model. */
@NullMarked
package rpcbench.provider;

import org.jspecify.annotations.NullMarked;

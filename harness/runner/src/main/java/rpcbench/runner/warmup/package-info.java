/** Warms processes before they are measured. */
@NullMarked
package rpcbench.runner.warmup;

import org.jspecify.annotations.NullMarked;

/** The schedule of a gate between two builds. */
@NullMarked
package rpcbench.runner.versus;

import org.jspecify.annotations.NullMarked;

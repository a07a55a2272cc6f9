/** The schedule of a run of one load. */
@NullMarked
package rpcbench.runner.measure;

import org.jspecify.annotations.NullMarked;

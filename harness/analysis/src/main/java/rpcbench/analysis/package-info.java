/** From trial records to statistics, verdicts and findings. Everything here is a pure function. */
@NullMarked
package rpcbench.analysis;

import org.jspecify.annotations.NullMarked;

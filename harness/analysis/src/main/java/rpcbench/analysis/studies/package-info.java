/** What some kinds of cell show beyond throughput and latency. Each study is absent from a cell that it does not fit. */
@NullMarked
package rpcbench.analysis.studies;

import org.jspecify.annotations.NullMarked;

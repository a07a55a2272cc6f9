/** The report and the verdict of a capacity search. */
@NullMarked
package rpcbench.report.capacity;

import org.jspecify.annotations.NullMarked;

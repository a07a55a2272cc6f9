/** The report and the verdict of a run that ranks its cells. */
@NullMarked
package rpcbench.report.rank;

import org.jspecify.annotations.NullMarked;

/** The report and the verdict of a run that was made from saved output. */
@NullMarked
package rpcbench.report.imported;

import org.jspecify.annotations.NullMarked;

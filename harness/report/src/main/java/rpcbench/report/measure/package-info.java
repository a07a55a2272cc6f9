/** The report and the verdict of a run of one load. */
@NullMarked
package rpcbench.report.measure;

import org.jspecify.annotations.NullMarked;

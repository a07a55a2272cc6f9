/** The report and the verdict of a gate between two builds. */
@NullMarked
package rpcbench.report.versus;

import org.jspecify.annotations.NullMarked;

/** The report and the verdict of a choice of server. */
@NullMarked
package rpcbench.report.choose;

import org.jspecify.annotations.NullMarked;

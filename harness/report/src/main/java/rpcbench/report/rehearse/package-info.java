/** The report of a rehearsal. */
@NullMarked
package rpcbench.report.rehearse;

import org.jspecify.annotations.NullMarked;

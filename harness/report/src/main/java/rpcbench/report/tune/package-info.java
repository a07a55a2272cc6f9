/** The report of a search for better settings. */
@NullMarked
package rpcbench.report.tune;

import org.jspecify.annotations.NullMarked;

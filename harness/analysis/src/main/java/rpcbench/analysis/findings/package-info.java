/** What the evidence shows about a cell: its limits, its faults, and reasons for doubt. */
@NullMarked
package rpcbench.analysis.findings;

import org.jspecify.annotations.NullMarked;

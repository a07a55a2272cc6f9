/** What a run of two builds says about the new one, and what it needs next. */
@NullMarked
package rpcbench.analysis.versus;

import org.jspecify.annotations.NullMarked;

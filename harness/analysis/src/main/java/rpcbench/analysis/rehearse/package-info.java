/** What the events of a rehearsal showed, and which one comes next. */
@NullMarked
package rpcbench.analysis.rehearse;

import org.jspecify.annotations.NullMarked;

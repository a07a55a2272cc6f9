/** Which cell answers each question best, how sure that is, and what a race should measure next. */
@NullMarked
package rpcbench.analysis.decide;

import org.jspecify.annotations.NullMarked;

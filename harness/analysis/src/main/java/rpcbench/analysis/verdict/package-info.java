/** The one rule by which a doubt binds the verdict of any goal. */
@NullMarked
package rpcbench.analysis.verdict;

import org.jspecify.annotations.NullMarked;

/** Records live traffic. */
@NullMarked
package rpcbench.runner.record;

import org.jspecify.annotations.NullMarked;

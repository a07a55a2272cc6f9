/** Plans: reading them, and turning their matrix into cells. */
@NullMarked
package rpcbench.model.plan;

import org.jspecify.annotations.NullMarked;

/** What a rehearsal stores about its goal and its events. */
@NullMarked
package rpcbench.model.rehearse;

import org.jspecify.annotations.NullMarked;

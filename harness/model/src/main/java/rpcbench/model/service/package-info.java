/** A user's own service, as flags or a plan describe it. */
@NullMarked
package rpcbench.model.service;

import org.jspecify.annotations.NullMarked;

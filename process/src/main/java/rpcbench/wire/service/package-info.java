/** What a provider and a consumer have in common as processes: flags, admin endpoint, metrics and logging. */
@NullMarked
package rpcbench.wire.service;

import org.jspecify.annotations.NullMarked;

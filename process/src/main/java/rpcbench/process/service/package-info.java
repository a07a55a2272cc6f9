/** What a provider and a consumer have in common as processes: flags, admin endpoint, metrics and logging. */
@NullMarked
package rpcbench.process.service;

import org.jspecify.annotations.NullMarked;

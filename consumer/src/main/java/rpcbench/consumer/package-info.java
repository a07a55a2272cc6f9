/** Spring Boot controllers over a client. */
@NullMarked
package rpcbench.consumer;

import org.jspecify.annotations.NullMarked;

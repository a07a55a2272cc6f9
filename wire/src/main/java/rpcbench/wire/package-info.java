/** Set-up of Thrift, Dubbo and Netty that both ends must agree on. */
@NullMarked
package rpcbench.wire;

import org.jspecify.annotations.NullMarked;

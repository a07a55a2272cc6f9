/** A framed Thrift server on Netty for any {@code TProcessor}. It knows nothing of the benchmark. */
@NullMarked
package rpcbench.provider.netty;

import org.jspecify.annotations.NullMarked;

package rpcbench.load.registry;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.RpcInvocation;
import org.apache.dubbo.rpc.cluster.ClusterInvoker;
import org.apache.dubbo.rpc.cluster.Directory;

/** The providers of an interface, as Dubbo's own consumer has them at the moment. */
record Subscription(Invoker<?> root) {

    /** What a routing rule may choose by: the method, and attachments such as {@code dubbo.tag}. */
    record Call(String method, Map<String, String> attachments) {}

    /** All that are enabled, whatever the routing rules say. */
    List<Provider> providers() {
        return offers(root, new Call("", Map.of()), false)
                .map(Provider.Offer::provider)
                .toList();
    }

    /** Those that the routing rules leave for a call. */
    List<Provider.Offer> offers(Call call) {
        return offers(root, call, true).toList();
    }

    /** With several groups, Dubbo's list holds one list for each. */
    @SuppressWarnings("deprecation") // The other constructors need the model of a real call.
    private static Stream<Provider.Offer> offers(Invoker<?> invoker, Call call, boolean routed) {
        RpcInvocation invocation = new RpcInvocation();
        invocation.setMethodName(call.method());
        invocation.setArguments(new Object[0]);
        invocation.setParameterTypes(new Class<?>[0]);
        invocation.setInvoker(invoker);
        call.attachments().forEach(invocation::setAttachment);
        if (!(invoker instanceof ClusterInvoker<?> cluster)) {
            return Stream.of((Provider.Offer) invoker.invoke(invocation).getValue());
        }
        Directory<?> directory = cluster.getDirectory();
        RpcContext.getServiceContext().setConsumerUrl(directory.getConsumerUrl());
        try {
            return List.copyOf(routed ? directory.list(invocation) : directory.getAllInvokers()).stream()
                    .flatMap(each -> offers(each, call, routed));
        } catch (RpcException noProvider) {
            return Stream.empty();
        }
    }
}

package rpcbench.provider;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.apache.thrift.TProcessor;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.wire.UserService;

/** A user's handler, behind a proxy that counts and times its calls. */
final class UserHandler implements Handler {
    private final WorkMeter meter = new WorkMeter();
    private final Class<?> serviceInterface;
    private final Object handler;
    private final Object counted;
    private final TProcessor processor;

    UserHandler(UserService service, String handlerName) {
        serviceInterface = service.nested("Iface");
        try {
            handler = service.handler(handlerName).getConstructor().newInstance();
            counted = Proxy.newProxyInstance(
                    serviceInterface.getClassLoader(),
                    new Class<?>[] {serviceInterface},
                    (proxy, method, arguments) -> invoke(method, arguments));
            processor = (TProcessor)
                    service.nested("Processor").getConstructor(serviceInterface).newInstance(counted);
        } catch (ReflectiveOperationException | LinkageError e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new BadInputException(handlerName + " could not be started: " + cause
                    + (cause instanceof LinkageError
                            ? "; the jar must hold what it needs, and stubs that suit libthrift 0.25"
                            : ""));
        }
    }

    @Override
    public TProcessor processor() {
        return processor;
    }

    @Override
    public Class<?> serviceInterface() {
        return serviceInterface;
    }

    @Override
    public Object implementation() {
        return counted;
    }

    @Override
    public WorkMeter meter() {
        return meter;
    }

    private @Nullable Object invoke(Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(handler, arguments);
        }
        long start = meter.begin();
        long cpuStart = meter.beginCpu();
        try {
            return method.invoke(handler, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        } finally {
            meter.endCpu(cpuStart);
            meter.finish(start);
        }
    }
}

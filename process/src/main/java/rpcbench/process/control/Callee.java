package rpcbench.process.control;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.LoggerFactory;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Threads;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The child's end of a control channel. Calls run concurrently, each on a thread of its own. */
public final class Callee<T> {
    private final Class<T> type;
    private final T target;
    private final MessageWriter out;
    private final ExecutorService calls = Executors.newCachedThreadPool(Threads.daemons("control"));

    private Callee(Class<T> type, T target, OutputStream out) {
        this.type = type;
        this.target = target;
        this.out = new MessageWriter(out);
    }

    /** Answers calls on standard input and output, and returns when the parent has gone. */
    public static <T> void serve(Class<T> type, T target) {
        System.setOut(System.err);
        serve(type, target, System.in, new FileOutputStream(FileDescriptor.out));
    }

    /** The same, on these streams. */
    public static <T> void serve(Class<T> type, T target, InputStream in, OutputStream out) {
        new Callee<>(type, target, out).read(in);
    }

    private void read(InputStream in) {
        try (MessageReader messages = new MessageReader(in, Callee::log)) {
            for (Message next = messages.next();
                    next != null && !next.equals(Message.GOODBYE);
                    next = messages.next()) {
                Message call = next;
                calls.execute(() -> answer(call));
            }
        } catch (IOException | JacksonException e) {
            System.err.println("the control channel was cut off: " + FailureKind.describe(e));
        }
    }

    private void answer(Message call) {
        try {
            out.write(invoke(call));
        } catch (IOException e) {
            System.err.println("the parent did not take a reply: " + e.getMessage());
        }
    }

    private Message invoke(Message call) {
        try {
            Method method = Arrays.stream(type.getMethods())
                    .filter(each -> each.getName().equals(call.method()))
                    .findFirst()
                    .orElseThrow();
            Type[] types = method.getGenericParameterTypes();
            JsonNode values = requireNonNull(call.value());
            Object[] arguments = new Object[types.length];
            Arrays.setAll(arguments, i -> Json.MAPPER.convertValue(values.get(i), Json.MAPPER.constructType(types[i])));
            return new Message(call.id(), null, Json.MAPPER.valueToTree(method.invoke(target, arguments)), null);
        } catch (InvocationTargetException e) {
            return failure(call, e.getTargetException());
        } catch (IllegalAccessException | RuntimeException e) {
            return failure(call, e);
        }
    }

    /** The parent gets only the message, so the stack trace of an unexpected error goes to this process's log. */
    private static Message failure(Message call, Throwable error) {
        if (!(error instanceof PeerException || error instanceof BadInputException)) {
            LoggerFactory.getLogger(Callee.class).error("{} failed", call.method(), error);
        }
        return new Message(call.id(), null, null, PeerException.explain(error));
    }

    private static void log(String line) {
        System.err.println(line);
    }
}

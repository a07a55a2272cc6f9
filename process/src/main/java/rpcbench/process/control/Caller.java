package rpcbench.process.control;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Threads;
import rpcbench.core.Units;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The parent's end of a control channel. Any number of threads may call at once. */
public final class Caller {
    private final MessageWriter out;
    private final AtomicLong ids = new AtomicLong();
    private final Map<Long, CompletableFuture<Message>> pending = new ConcurrentHashMap<>();
    private final CompletableFuture<String> ended = new CompletableFuture<>();

    /** A write blocks when the peer has stopped reading, so it is not done on the calling thread, which must be able to time out. */
    private final ExecutorService writer = Executors.newCachedThreadPool(Threads.daemons("control-writer"));

    /** @param noise gets every line from the child that is not a message */
    public Caller(InputStream in, OutputStream out, Consumer<String> noise) {
        this.out = new MessageWriter(out);
        Threads.start("control-reader", () -> read(in, noise));
    }

    /** Each call blocks for its reply, and throws {@link PeerException} if that is an error or does not come in time. */
    public <T> T proxy(Class<T> type, Duration limit) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> call(method, arguments, limit)));
    }

    /** Fails every call, now and later, with the first reason given. */
    public void end(String reason) {
        ended.complete(reason);
        pending.values().forEach(reply -> reply.complete(new Message(0, null, null, ended.join())));
    }

    public boolean hasEnded() {
        return ended.isDone();
    }

    /** Waits briefly until the child's output has been read to its end. */
    public void awaitEnd() {
        Threads.waitFor(ended::isDone, Duration.ofSeconds(2));
    }

    /** Tells the child to exit. It sends a message before it closes the stream, because not every kind of host passes on the end of input. */
    public void hangUp() {
        writer.execute(() -> {
            try (out) {
                out.write(Message.GOODBYE);
            } catch (IOException e) {
                end("ended");
            }
        });
    }

    private @Nullable Object call(Method method, Object @Nullable [] arguments, Duration limit) {
        long id = ids.incrementAndGet();
        CompletableFuture<Message> reply = new CompletableFuture<>();
        pending.put(id, reply);
        try {
            if (ended.isDone()) {
                throw new PeerException(ended.join());
            }
            JsonNode values = Json.MAPPER.valueToTree(arguments == null ? List.of() : Arrays.asList(arguments));
            writer.execute(() -> send(new Message(id, method.getName(), values, null)));
            Message late =
                    new Message(id, null, null, "did not answer within " + Units.figure(Units.seconds(limit)) + " s");
            Message answer = reply.completeOnTimeout(late, limit.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
            if (answer.error() != null) {
                throw new PeerException(answer.error());
            }
            return method.getReturnType() == void.class
                    ? null
                    : Json.MAPPER.convertValue(
                            answer.value(), Json.MAPPER.constructType(method.getGenericReturnType()));
        } finally {
            pending.remove(id);
        }
    }

    private void send(Message message) {
        try {
            out.write(message);
        } catch (OutOfMemoryError e) {
            // A message may hold a user's files. Without an answer, its caller would wait for its whole limit.
            end(
                    "could not be sent the plan's files, for lack of memory; use smaller ones, or give rpcbench more, as with JAVA_OPTS=-Xmx2g");
        } catch (IOException e) {
            end("ended");
        }
    }

    private void read(InputStream in, Consumer<String> noise) {
        try (MessageReader messages = new MessageReader(in, noise)) {
            for (Message message = messages.next(); message != null; message = messages.next()) {
                CompletableFuture<Message> reply = pending.get(message.id());
                if (reply != null) {
                    reply.complete(message);
                }
            }
            end("ended");
        } catch (IOException | JacksonException e) {
            end("was cut off: " + FailureKind.describe(e));
        }
    }
}

package rpcbench.load.service;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Threads;
import rpcbench.core.Words;
import rpcbench.core.settings.Syntax;
import rpcbench.load.protocol.Expectation;
import rpcbench.load.variables.Variable;
import rpcbench.load.variables.Variables;
import rpcbench.model.secrets.Scrubber;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * The values that {@code --capture} takes from the reply to {@code --setup}. When they are due to be renewed, the next
 * request that uses one starts the call again in the background. So no request waits, and no thread outlives the load.
 */
final class Login {
    private static final Syntax<Duration> INTERVAL = Syntax.time(Duration.ofSeconds(1), Duration.ofHours(24));
    private static final long RETRY_MILLIS = 5000;

    private final Map<String, JsonPointer> pointers = new LinkedHashMap<>();
    private final @Nullable Duration interval;
    private final Supplier<String> call;
    private final AtomicBoolean renewing = new AtomicBoolean();
    private final Scrubber everCaptured = new Scrubber();
    private boolean started;
    private volatile Map<String, String> captured = Map.of();
    private volatile long dueMillis = Long.MAX_VALUE;
    private volatile @Nullable String lastFailure;

    /** @param call makes the HTTP call and gives the body of its reply, or refuses with the reason */
    Login(Target target, Supplier<String> call) {
        this.call = call;
        interval = target.parse(TargetKey.SETUP_EVERY, INTERVAL).orElse(null);
        for (String typed : target.all(TargetKey.CAPTURE)) {
            Map.Entry<String, String> capture = Variables.definition(TargetKey.CAPTURE, typed, "token=/data/token");
            if (!capture.getValue().matches("(/.*)?")) {
                throw new BadInputException("capture " + capture.getKey() + ": " + Words.quote(capture.getValue())
                        + " is not a JSON pointer such as /data/token");
            } else if (pointers.put(capture.getKey(), JsonPointer.compile(capture.getValue())) != null) {
                throw new BadInputException("capture names " + capture.getKey() + " twice");
            }
        }
        if (!target.has(TargetKey.SETUP) && (interval != null || !pointers.isEmpty())) {
            throw new BadInputException("capture and setup-every need setup, the saved curl command that logs in");
        } else if (interval != null && pointers.isEmpty()) {
            throw new BadInputException("setup-every renews the values that capture names, and there are none");
        }
    }

    /** Until the first call, each has a stand-in value, so that requests can be checked with no server. */
    List<Variable> variables() {
        return pointers.keySet().stream()
                .map(name -> new Variable(
                        name, interval == null ? Variable.Kind.SECRET : Variable.Kind.RENEWED_SECRET, values -> {
                            if (values.nowMillis() >= dueMillis && renewing.compareAndSet(false, true)) {
                                Threads.start("login", this::renew);
                            }
                            return captured.getOrDefault(name, "0");
                        }))
                .toList();
    }

    /** Makes the call if it has never been made, and refuses if it fails. */
    synchronized void start() {
        if (!started) {
            logIn();
            started = true;
        }
    }

    synchronized boolean hasStarted() {
        return started;
    }

    /** For the start of a load, which may follow a long pause. It blocks until the values are fresh. */
    void renewIfDue() {
        if (System.currentTimeMillis() >= dueMillis && renewing.compareAndSet(false, true)) {
            renew();
        }
    }

    /** Why the values could not be renewed, if that ever happened. The old ones were sent meanwhile. */
    Optional<String> failure() {
        return Optional.ofNullable(lastFailure);
    }

    /** Hides earlier values too, since a server may quote one that has just expired. */
    String hide(String message) {
        return everCaptured.scrubLog(message);
    }

    private void renew() {
        try {
            logIn();
        } catch (BadInputException e) {
            lastFailure = e.getMessage();
            dueMillis = System.currentTimeMillis() + RETRY_MILLIS;
        } finally {
            renewing.set(false);
        }
    }

    private void logIn() {
        long calledMillis = System.currentTimeMillis();
        String body = call.get();
        JsonNode reply = Expectation.Value.of(body).json();
        Map<String, String> values = new LinkedHashMap<>();
        pointers.forEach((name, pointer) ->
                values.put(name, pointer.matches() && !reply.isString() ? body.strip() : value(name, reply, pointer)));
        values.forEach(everCaptured::learn);
        values.forEach(Secrets::learnCaptured);
        captured = values;
        dueMillis = interval == null ? Long.MAX_VALUE : calledMillis + interval.toMillis();
    }

    private static String value(String name, JsonNode reply, JsonPointer pointer) {
        JsonNode found = reply.at(pointer);
        if (!found.isValueNode() || found.isNull() || found.asString().isEmpty()) {
            throw new BadInputException("setup: capture %s: %s; see the reply with load --curl FILE --once"
                    .formatted(
                            name,
                            reply.isMissingNode()
                                    ? "the reply is not JSON"
                                    : "the reply has no single value at " + pointer));
        }
        return found.asString();
    }
}

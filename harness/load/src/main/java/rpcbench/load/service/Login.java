package rpcbench.load.service;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
 * The cookies that {@code --setup} gets, and the values that {@code --capture} takes from its reply. When they are due to be renewed, the next
 * request that uses one starts the call again in the background. So no request waits, and no thread outlives the load.
 */
final class Login {
    private static final Syntax<Duration> INTERVAL = Syntax.time(Duration.ofSeconds(1), Duration.ofHours(24));
    private static final long RETRY_MILLIS = 5000;

    /** The variable that holds all the cookies. No name that a user declares has a colon. */
    private static final String COOKIES = "setup:cookies";

    private static final Pattern SOURCE = Pattern.compile("(?s)(/.*)?|(?i:(header|cookie)):\\s*(\\S+)");

    private final Map<String, String> sources = new LinkedHashMap<>();
    private final boolean hasSetup;
    private volatile Set<String> cookieNames = Set.of();
    private final @Nullable Duration interval;
    private final Supplier<SetupCall.Result> call;
    private final AtomicBoolean renewing = new AtomicBoolean();
    private final Scrubber everCaptured = new Scrubber();
    private boolean started;
    private volatile Map<String, String> captured = Map.of();
    private volatile long dueMillis = Long.MAX_VALUE;
    private volatile @Nullable String lastFailure;

    /** @param call makes the HTTP call, or refuses with the reason */
    Login(Target target, Supplier<SetupCall.Result> call) {
        this.call = call;
        interval = target.parse(TargetKey.SETUP_EVERY, INTERVAL).orElse(null);
        for (String typed : target.all(TargetKey.CAPTURE)) {
            Map.Entry<String, String> capture = Variables.definition(TargetKey.CAPTURE, typed, "token=/data/token");
            if (!SOURCE.matcher(capture.getValue()).matches()) {
                throw new BadInputException("capture " + capture.getKey() + ": " + Words.quote(capture.getValue())
                        + " is not a JSON pointer such as /data/token, header:NAME or cookie:NAME");
            } else if (sources.put(capture.getKey(), capture.getValue()) != null) {
                throw new BadInputException("capture names " + capture.getKey() + " twice");
            }
        }
        hasSetup = target.has(TargetKey.SETUP);
        if (!hasSetup && (interval != null || !sources.isEmpty())) {
            throw new BadInputException("capture and setup-every need setup, the saved curl command that logs in");
        }
    }

    /** Until the first call, each has a stand-in value, so that requests can be checked with no server. */
    List<Variable> variables() {
        return Stream.concat(sources.keySet().stream(), Stream.of(COOKIES).filter(any -> hasSetup))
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

    /** The target, with the login's cookies in each of its requests. A WebSocket sends them only when it opens. */
    Target withCookies(Target target) {
        if (cookieNames.isEmpty()
                || !(target.scheme().isHttp() || target.scheme().isWebSocket())) {
            return target;
        }
        String cookies = target.scheme().isHttp() ? "{{" + COOKIES + "}}" : captured.getOrDefault(COOKIES, "");
        UnaryOperator<Target> add = method -> {
            Map<Boolean, List<String>> headers = method.all(TargetKey.HEADERS).stream()
                    .collect(Collectors.partitioningBy(header -> header.matches("(?is)\\s*cookie\\s*:.*")));
            String written = requireNonNull(headers.get(true)).stream()
                    .map(header -> header.split(":", 2)[1])
                    .collect(Collectors.joining(";"));
            return method.with(
                    TargetKey.HEADERS,
                    Stream.concat(
                                    requireNonNull(headers.get(false)).stream(),
                                    Stream.of("Cookie: " + SetupCall.merged(written, cookieNames, cookies)))
                            .toList());
        };
        return target.mix().isEmpty()
                ? add.apply(target)
                : new Target(
                        target.with(TargetKey.HEADERS, List.of()).options(),
                        target.methods().stream().map(add).toList());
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
        SetupCall.Result result = call.get();
        if (interval != null && sources.isEmpty() && result.cookies().isEmpty()) {
            throw new BadInputException(
                    "setup-every renews cookies and the values that capture names, and there are none");
        }
        Map<String, String> values = new LinkedHashMap<>();
        sources.forEach((name, source) -> values.put(name, value(name, source, result)));
        result.cookies().forEach(everCaptured::learn);
        result.cookies().forEach(Secrets::learnCaptured);
        values.forEach(everCaptured::learn);
        values.forEach(Secrets::learnCaptured);
        values.put(COOKIES, SetupCall.header(result.cookies()));
        cookieNames = result.cookies().keySet();
        captured = values;
        dueMillis = interval == null ? Long.MAX_VALUE : calledMillis + interval.toMillis();
    }

    private static String value(String name, String source, SetupCall.Result result) {
        Matcher parts = SOURCE.matcher(source);
        if (parts.matches() && parts.group(2) != null) {
            Stream<String> found = parts.group(2).equalsIgnoreCase("cookie")
                    ? Stream.ofNullable(result.cookies().get(parts.group(3)))
                    : result.reply().all(parts.group(3)).stream();
            return found.reduce((earlier, later) -> later)
                    .orElseThrow(() -> new BadInputException("setup: capture %s: the reply has no %s %s"
                            .formatted(name, parts.group(2), parts.group(3))));
        }
        JsonNode reply = Expectation.Value.of(result.reply().body()).json();
        return source.isEmpty() && !reply.isString()
                ? result.reply().body().strip()
                : field(name, reply, JsonPointer.compile(source));
    }

    private static String field(String name, JsonNode reply, JsonPointer pointer) {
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

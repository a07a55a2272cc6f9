package rpcbench.core;

import com.fasterxml.jackson.annotation.JsonValue;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Why a request was not ok. Every failed request has exactly one kind. */
public enum FailureKind {
    TIMEOUT,
    CONNECT_TIMEOUT,
    POOL_WAIT,
    REFUSED,
    RESET,
    REJECTED,
    OUT_OF_SEQUENCE,
    BAD_REPLY,
    STATUS,
    EXCEPTION,
    PORTS,
    OPEN_FILES,
    UNSENT,
    TLS;

    /** The response header in which a consumer names the kind. */
    public static final String HEADER = "Rpcbench-Failure";

    public boolean isTimeout() {
        return this == TIMEOUT || this == CONNECT_TIMEOUT || this == POOL_WAIT;
    }

    /** Whether a client with retries tries again: the request got no answer, because of a time-out or a lost connection. */
    public boolean isRetried() {
        return this == TIMEOUT || this == CONNECT_TIMEOUT || this == REFUSED || this == RESET;
    }

    @JsonValue
    @Override
    public String toString() {
        return Words.of(this);
    }

    /** Classifies a socket error. The JDK and Netty tell most of these apart only by the system's message. */
    public static Optional<FailureKind> ofSocketError(Throwable error) {
        FailureKind kind = null;
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT);
            if (message.contains("too many open files")) {
                return Optional.of(OPEN_FILES);
            } else if (cause instanceof SSLException) {
                return Optional.of(TLS);
            } else if (cause instanceof BindException
                    || message.contains("assign requested address")
                    || message.contains("address already in use")) {
                return Optional.of(PORTS);
            } else if (cause instanceof IOException && message.matches("(?s).*connect(ion)? timed out.*")) {
                return Optional.of(CONNECT_TIMEOUT);
            } else if (cause instanceof IOException && (message.contains("reset") || message.contains("broken pipe"))) {
                return Optional.of(RESET);
            } else if (cause instanceof ConnectException
                    || cause instanceof NoRouteToHostException
                    || cause instanceof UnknownHostException) {
                return Optional.of(REFUSED);
            } else if (cause instanceof IOException) {
                kind = RESET;
            }
        }
        return Optional.ofNullable(kind);
    }

    /** The innermost message of an error, short enough to quote as evidence. */
    public static String describe(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message =
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        String line = message.lines().findFirst().orElse("");
        return line.substring(0, Math.min(line.length(), 160));
    }
}

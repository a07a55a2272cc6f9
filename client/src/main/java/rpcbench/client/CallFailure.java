package rpcbench.client;

import java.time.Duration;
import rpcbench.core.FailureKind;
import rpcbench.core.Units;

/** A call did not return a reply. It has no stack trace, since an outage makes thousands a second. */
public final class CallFailure extends Exception {
    private static final long serialVersionUID = 1L;

    private final FailureKind kind;

    public CallFailure(FailureKind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    CallFailure(FailureKind kind, Throwable cause) {
        this(kind, FailureKind.describe(cause));
    }

    static CallFailure after(FailureKind kind, Duration limit) {
        String awaited = kind == FailureKind.TIMEOUT ? "reply" : "connection";
        return new CallFailure(kind, "no " + awaited + " within " + Units.formatTime(limit));
    }

    public FailureKind kind() {
        return kind;
    }
}

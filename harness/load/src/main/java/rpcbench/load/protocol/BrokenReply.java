package rpcbench.load.protocol;

import io.netty.handler.codec.DecoderException;
import rpcbench.core.FailureKind;

/** What was read leaves the connection unusable. Every request in flight on it fails with this kind. */
public final class BrokenReply extends DecoderException {
    private static final long serialVersionUID = 1L;

    private final FailureKind kind;

    public BrokenReply(FailureKind kind, String message) {
        super(message);
        this.kind = kind;
    }

    /** Classifies whatever a connection threw. */
    public static FailureKind kindOf(Throwable cause) {
        return cause instanceof BrokenReply broken
                ? broken.kind
                : FailureKind.ofSocketError(cause).orElse(FailureKind.BAD_REPLY);
    }

    public FailureKind kind() {
        return kind;
    }
}

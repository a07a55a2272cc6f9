package rpcbench.analysis.findings;

import com.fasterxml.jackson.annotation.JsonValue;
import rpcbench.core.Words;

/** What a finding can be. */
public enum FindingId {
    PROVIDER_CPU(Kind.LIMIT),
    PROVIDER_WORKERS(Kind.LIMIT),
    PROVIDER_SELECTOR(Kind.LIMIT),
    PROVIDER_LOCK(Kind.LIMIT),
    PROVIDER_WAITS(Kind.LIMIT),
    CLIENT_POOL(Kind.LIMIT),
    CONSUMER_CPU(Kind.LIMIT),
    CONSUMER_THREADS(Kind.LIMIT),
    GENERATOR_CPU(Kind.LIMIT),
    SHARED_CPU(Kind.LIMIT),
    NETWORK(Kind.LIMIT),
    GC(Kind.LIMIT),
    PAST_KNEE(Kind.LIMIT),
    PROVIDER_DOWN(Kind.FAULT),
    OUT_OF_SEQUENCE(Kind.FAULT),
    PORTS(Kind.FAULT),
    OPEN_FILES(Kind.FAULT),
    ACCEPT_QUEUE(Kind.FAULT),
    TIMEOUTS(Kind.FAULT),
    OOM(Kind.FAULT),
    KEEP_ALIVE_LOST(Kind.FAULT),
    SKEWED_PROVIDERS(Kind.FAULT),
    GROWTH(Kind.FAULT),
    CONNECTIONS_LOST(Kind.FAULT),
    WRONG_PROTOCOL(Kind.FAULT),
    FAILED_REQUESTS(Kind.FAULT),
    LOAD_STOPPED(Kind.FAULT),
    SHORT_WINDOW(Kind.DOUBT),
    DATA_REPEATED(Kind.DOUBT),
    NOT_WARM(Kind.DOUBT),
    NOISY(Kind.DOUBT),
    COUNT_MISMATCH(Kind.DOUBT),
    UNEQUAL_WINDOWS(Kind.DOUBT);

    /** A limit says what held throughput down, a fault what went wrong, and a doubt why not to trust the figures. */
    public enum Kind {
        LIMIT,
        FAULT,
        DOUBT
    }

    private final Kind kind;

    FindingId(Kind kind) {
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    public Finding found(String evidence, String advice) {
        return new Finding(this, evidence, advice, null, null);
    }

    @JsonValue
    @Override
    public String toString() {
        return Words.of(this);
    }
}

package rpcbench.core.settings;

import static rpcbench.core.settings.ClientTrait.CONCURRENT_CALLS;
import static rpcbench.core.settings.ClientTrait.CONNECTION_PER_CALL;
import static rpcbench.core.settings.ClientTrait.NOT_THREAD_SAFE;
import static rpcbench.core.settings.ClientTrait.ONE_CONNECTION;
import static rpcbench.core.settings.ClientTrait.POOL;
import static rpcbench.core.settings.ClientTrait.WAITS_FOR_CONNECTION;

import java.util.Set;

/** The connection strategies, and what each can do. Other code asks about a trait, and never about a particular one. */
@SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable, which the checker cannot see.
public enum ClientKind {
    PER_CALL(CONNECTION_PER_CALL),
    POOLED("pool-size=8 min-idle=0", POOL, WAITS_FOR_CONNECTION),
    THREAD_LOCAL,
    SHARED_LOCKED(ONE_CONNECTION, WAITS_FOR_CONNECTION),
    SHARED_UNSAFE(ONE_CONNECTION, NOT_THREAD_SAFE),
    MULTIPLEXED(CONCURRENT_CALLS);

    /** What Dubbo's own client is reported as. Dubbo and Triple take no other. */
    public static final ClientKind OF_DUBBO = MULTIPLEXED;

    private final String libraryDefaults;
    private final Set<ClientTrait> traits;

    ClientKind(ClientTrait... traits) {
        this("", traits);
    }

    /** @param libraryDefaults what {@code defaults: library} gives; see {@link LibraryDefaults} */
    ClientKind(String libraryDefaults, ClientTrait... traits) {
        this.libraryDefaults = libraryDefaults;
        this.traits = Set.of(traits);
    }

    public boolean has(ClientTrait trait) {
        return traits.contains(trait);
    }

    String libraryDefaults() {
        return libraryDefaults;
    }
}

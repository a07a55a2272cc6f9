package rpcbench.core.settings;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The values that the libraries ship with, as each kind lists them in the form {@code key=value key=value}. A plan needs
 * them before any process runs. A process leaves such a value unset, reads it back, and fails if the two differ.
 */
final class LibraryDefaults {
    /** The value of a key that the library works out on the host where it runs. */
    static final String AUTO = "auto";

    private LibraryDefaults() {}

    /** Empty if the cell's libraries have no default of their own for the key. */
    static Optional<String> of(Key<?> key, Settings cell) {
        if (key.equals(Keys.SERVER) || key.equals(Keys.CLIENT) || key.equals(Keys.DUBBO_POOL)) {
            return Optional.empty();
        }
        ServerKind server = cell.get(Keys.SERVER);
        // A library's numbers are for its own pool of platform threads.
        if ((key.equals(Keys.WORKERS) || key.equals(Keys.QUEUE))
                && cell.hasVirtualThreads()
                && !server.has(ServerTrait.VIRTUAL_THREADS)) {
            return Optional.empty();
        }
        String beside = server.isThrift()
                ? cell.get(Keys.CLIENT).libraryDefaults()
                : cell.get(Keys.DUBBO_POOL).libraryDefaults();
        String prefix = key.name() + "=";
        return Stream.of(beside, server.libraryDefaults())
                .flatMap(list -> Arrays.stream(list.split(" ")))
                .filter(entry -> entry.startsWith(prefix))
                .map(entry -> entry.substring(prefix.length()))
                .findFirst();
    }

    /** Whether {@code defaults: library} changes anything in the cell. */
    static boolean exist(Settings cell) {
        return !cell.get(Keys.SERVER).libraryDefaults().isEmpty()
                || (cell.viaConsumer()
                        && !cell.get(Keys.CLIENT).libraryDefaults().isEmpty());
    }
}

package rpcbench.report;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.analysis.CellResult;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.service.ServiceCommand;

/** The settings to paste for a recommended cell. */
public final class CellSnippets {
    private CellSnippets() {}

    /**
     * By what each is for, in a new map. A service that rpcbench starts has its command line, and one that was already running has nothing.
     *
     * @param varying the settings in which the cell's rivals differ
     */
    public static Map<String, String> of(CellResult cell, List<Key<?>> varying) {
        Map<String, String> snippets =
                new LinkedHashMap<>(cell.settings().hasTarget() ? Map.of() : Snippets.of(cell.settings()));
        if (varying.contains(Keys.TIMEOUT)) {
            callers(cell.settings()).forEach(code -> snippets.put("the callers' time-out", code));
        }
        command(cell).ifPresent(command -> snippets.put("the command line", command.text()));
        // The server's snippet comes first. It does not answer a question that is only about the client.
        if (snippets.size() > 1 && varying.stream().allMatch(key -> key.scope() == Key.Scope.CLIENT)) {
            snippets.remove(snippets.keySet().iterator().next());
        }
        return snippets;
    }

    public static Optional<ServiceCommand> command(CellResult cell) {
        return ServiceCommand.of(cell.evidence().run().header().plan().targets(), cell.settings());
    }

    /** On the direct path a Thrift cell has no client to show its time-out in. Each of its callers keeps one connection. */
    private static Collection<String> callers(Settings cell) {
        if (cell.hasTarget() || cell.viaConsumer() || !cell.get(Keys.SERVER).isThrift()) {
            return List.of();
        }
        return ClientSnippets.of(cell.withText(Keys.PATH, "consumer")
                        .withText(Keys.CLIENT, "thread-local")
                        .resolved())
                .values();
    }
}

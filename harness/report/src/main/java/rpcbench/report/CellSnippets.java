package rpcbench.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rpcbench.analysis.CellResult;
import rpcbench.core.settings.Key;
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
}

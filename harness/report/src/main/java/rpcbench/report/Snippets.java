package rpcbench.report;

import java.util.LinkedHashMap;
import java.util.Map;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.ServerKind;
import rpcbench.core.settings.Settings;

/** A cell's settings, as the libraries themselves take them. Each is complete, has bounded queues, and says what it is not for. */
public final class Snippets {
    private Snippets() {}

    /** By what each is for. The server's comes first. */
    public static Map<String, String> of(Settings cell) {
        Map<String, String> snippets = new LinkedHashMap<>();
        ServerKind server = cell.get(Keys.SERVER);
        if (server.isThrift()) {
            snippets.put(server.isStock() ? "libthrift" : server.serverClass(), ServerSnippets.thrift(cell));
            snippets.putAll(ClientSnippets.of(cell));
        } else {
            snippets.put("Dubbo, in application.yml", ServerSnippets.dubbo(cell));
        }
        return snippets;
    }
}

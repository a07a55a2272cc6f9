package rpcbench.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import rpcbench.client.CallFailure;
import rpcbench.client.Clients;
import rpcbench.client.RpcClient;
import rpcbench.core.Endpoint;
import rpcbench.core.Payloads;
import rpcbench.core.Threads;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** Threads that call a provider through a consumer's client, with no HTTP in front. They check and time each reply. */
public final class ClientThreads {
    /** Only a limit: the program that started this one ends it sooner. */
    static final Duration LIFETIME = Duration.ofMinutes(10);

    private ClientThreads() {}

    /** Takes the provider's URL, then settings as key=value; {@code concurrency} is the number of threads. */
    public static void main(String[] arguments) {
        Settings settings = Settings.of(Arrays.stream(arguments)
                .skip(1)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
        Clients clients = new Clients();
        RpcClient client = clients.open(settings, List.of(Endpoint.parse(arguments[0])), 0, false);
        for (int thread = 0; thread < settings.get(Keys.CONCURRENCY); thread++) {
            String payload = Payloads.of(settings.get(Keys.PAYLOAD), thread);
            Threads.start("caller", () -> {
                try {
                    while (true) {
                        clients.meter().checkedEcho(client, payload);
                    }
                } catch (CallFailure e) {
                    fail(e);
                }
            });
        }
        Threads.sleep(LIFETIME);
        System.exit(0);
    }

    static void fail(Exception error) {
        System.err.println("a call failed: " + error.getMessage());
        Runtime.getRuntime().halt(1);
    }
}

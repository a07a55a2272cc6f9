package rpcbench.provider;

import java.net.InetSocketAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import rpcbench.wire.Endpoint;
import rpcbench.wire.service.AdminServer;
import rpcbench.wire.service.Commands;
import rpcbench.wire.service.KeyFlags;
import rpcbench.wire.service.ServiceOptions;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/** The {@code provider} command. */
@Command(
        name = "rpcbench provider",
        description = "Runs one provider in the foreground, on port 9090, or 20880 for Dubbo and 50051 for Triple.",
        sortOptions = false)
public final class ProviderMain implements Runnable {
    private final KeyFlags flags = new KeyFlags()
            .add(
                    Keys.SERVER,
                    Keys.WORKLOAD,
                    Keys.WORKERS,
                    Keys.QUEUE,
                    Keys.SELECTORS,
                    Keys.BACKLOG,
                    Keys.PROTOCOL,
                    Keys.DISPATCH,
                    Keys.REPLY_ORDER,
                    Keys.PROVIDER_JVM);

    @Mixin
    private ServiceOptions options = new ServiceOptions();

    private ProviderMain() {}

    public static void main(String[] arguments) {
        ProviderMain command = new ProviderMain();
        System.exit(Commands.execute(command.flags.attachTo(command), arguments));
    }

    @Override
    public void run() {
        Settings settings = flags.given();
        Endpoint.Scheme scheme = settings.get(Keys.SERVER).scheme();
        InetSocketAddress address = options.address(scheme.defaultPort());
        AdminServer admin = options.startAdmin();
        Provider provider =
                new Provider(settings, address, reason -> ServiceOptions.die("the server stopped serving: " + reason));
        provider.publishTo(admin.registry());
        Endpoint url = new Endpoint(scheme, address.getAddress().getHostAddress(), provider.port());
        options.serve("provider %s ready on %s".formatted(settings.text(Keys.SERVER), url), admin, provider);
    }
}

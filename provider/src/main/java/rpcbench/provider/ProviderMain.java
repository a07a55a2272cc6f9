package rpcbench.provider;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.process.service.AdminServer;
import rpcbench.process.service.Commands;
import rpcbench.process.service.KeyFlags;
import rpcbench.process.service.ServiceOptions;
import rpcbench.wire.UserService;

/** The {@code provider} command. */
@Command(
        name = "rpcbench provider",
        description = "Runs one provider in the foreground, on port 9090, or 20880 for Dubbo and 50051 for Triple.",
        sortOptions = false)
public final class ProviderMain implements Runnable {
    private final KeyFlags flags = new KeyFlags()
            .add(
                    Keys.SERVER,
                    Keys.DEFAULTS,
                    Keys.WORKLOAD,
                    Keys.THREADS,
                    Keys.WORKERS,
                    Keys.QUEUE,
                    Keys.MAX_QUEUE_WAIT,
                    Keys.SELECTORS,
                    Keys.BACKLOG,
                    Keys.PROTOCOL,
                    Keys.SERIALIZATION,
                    Keys.DUBBO_DISPATCHER,
                    Keys.DUBBO_POOL,
                    Keys.LEAK,
                    Keys.DISPATCH,
                    Keys.REPLY_ORDER,
                    Keys.PROVIDER_JVM);

    @Mixin
    private ServiceOptions options = new ServiceOptions();

    /** The agent measures it once, so that cpu:TIME is the same work in every provider of a host. */
    @Option(names = "--draw-nanos", hidden = true)
    private double drawNanos;

    @CommandLine.ArgGroup(exclusive = false)
    private @Nullable UserJar userJar;

    private static final class UserJar {
        @Option(
                names = "--jar",
                required = true,
                paramLabel = "FILE",
                description = "your stubs and handler, to serve in place of echo.")
        private Path jar = Path.of("");

        @Option(
                names = "--service",
                required = true,
                paramLabel = "CLASS",
                description = "the generated service in that jar.")
        private String service = "";

        @Option(
                names = "--handler",
                required = true,
                paramLabel = "CLASS",
                description = "the class that implements its Iface.")
        private String handler = "";

        /** Triple, and libraries in the jar, look for classes through their thread. Every later thread inherits this loader. */
        UserService load() {
            UserService loaded = UserService.load(jar, service);
            Thread.currentThread().setContextClassLoader(loaded.type().getClassLoader());
            return loaded;
        }
    }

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
        Consumer<String> onStop = reason -> ServiceOptions.die("the server stopped serving: " + reason);
        if (userJar != null && (settings.has(Keys.WORKLOAD) || settings.has(Keys.LEAK))) {
            throw new BadInputException("--workload and --leak are for echo; a handler does its own work");
        }
        Provider provider = userJar == null
                ? new Provider(settings, Provider.echo(settings, drawNanos), address, onStop)
                : new Provider(
                        settings.withText(Keys.HANDLER, userJar.handler),
                        new UserHandler(userJar.load(), userJar.handler),
                        address,
                        onStop);
        provider.publishTo(admin.registry());
        Endpoint url = new Endpoint(scheme, address.getAddress().getHostAddress(), provider.port());
        options.serve("provider %s ready on %s".formatted(settings.text(Keys.SERVER), url), admin, provider);
    }
}

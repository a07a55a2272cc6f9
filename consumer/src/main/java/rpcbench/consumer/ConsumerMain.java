package rpcbench.consumer;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.process.control.Preparation;
import rpcbench.process.service.AdminServer;
import rpcbench.process.service.Commands;
import rpcbench.process.service.KeyFlags;
import rpcbench.process.service.ServiceOptions;

/** The {@code consumer} command. */
@Command(
        name = "rpcbench consumer",
        description = "Runs one Spring Boot consumer in the foreground, on port 8091.",
        sortOptions = false)
public final class ConsumerMain implements Runnable {
    private static final int DEFAULT_PORT = 8091;

    private final KeyFlags flags = new KeyFlags()
            .add(
                    Keys.CLIENT,
                    Keys.DEFAULTS,
                    Keys.TIMEOUT,
                    Keys.RETRIES,
                    Keys.POOL_SIZE,
                    Keys.POOL_WAIT,
                    Keys.MIN_IDLE,
                    Keys.VALIDATE,
                    Keys.CONNECTIONS,
                    Keys.PROTOCOL,
                    Keys.SERIALIZATION,
                    Keys.SHAPE,
                    Keys.BALANCE,
                    Keys.DUBBO_BALANCE,
                    Keys.SOURCE_PORTS,
                    Keys.CONSUMER_THREADS,
                    Keys.CONSUMER_JVM);

    @Option(
            names = "--provider",
            paramLabel = "URL",
            split = ",",
            description = "thrift://, dubbo:// or tri://HOST:PORT; repeat it for several.")
    private List<String> providers = new ArrayList<>();

    @Mixin
    private ServiceOptions options = new ServiceOptions();

    private ConsumerMain() {}

    public static void main(String[] arguments) {
        ConsumerMain command = new ConsumerMain();
        System.exit(Commands.execute(command.flags.attachTo(command), arguments));
    }

    @Override
    public void run() {
        Settings settings = flags.given();
        if (providers.isEmpty() && !options.isSupervised()) {
            throw new BadInputException("--provider is missing; for example --provider thrift://127.0.0.1:9090");
        }
        List<Endpoint> endpoints = providers.stream().map(Endpoint::parse).toList();
        InetSocketAddress address = options.address(DEFAULT_PORT);
        AdminServer admin = options.startAdmin();
        Upstream upstream = new Upstream();
        if (!endpoints.isEmpty()) {
            upstream.connect(new Preparation(settings, endpoints, 0, true), false);
        }
        WebServer web = new WebServer(address, settings.get(Keys.CONSUMER_THREADS), upstream);
        ConsumerControl control = new ConsumerControl(web, upstream);
        control.publishTo(admin.registry());
        Endpoint url = new Endpoint(Endpoint.Scheme.HTTP, address.getAddress().getHostAddress(), web.port());
        options.serve("consumer ready on " + url, admin, control);
    }
}

package rpcbench.agent;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.agent.relay.DependencyRelay;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.core.Units;
import rpcbench.model.TrialRecord;
import rpcbench.model.service.Dependency;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.Target;
import rpcbench.process.control.PeerException;

/** The users' services that run on this host, by name. Thread-safe. */
final class ServiceProcesses {
    private static final Duration POLL = Duration.ofMillis(20);

    private final Path logs;
    private final Map<String, ServiceProcess> running = new ConcurrentHashMap<>();

    /** A service binds its port only some time after it was given it, so no port is given twice. */
    private final Set<Integer> givenPorts = ConcurrentHashMap.newKeySet();

    private final Map<String, Reservation> reserved = new ConcurrentHashMap<>();

    /** What a service has before it is started: its port, and a relay for each dependency. */
    private record Reservation(int port, Map<String, DependencyRelay> relays) {}

    ServiceProcesses(Path logs) {
        this.logs = logs;
    }

    /** Returns the port that the service with this name will get. It will call its dependencies through relays. */
    int reserve(String name, ServiceCommand command) {
        Reservation reservation = new Reservation(freePort(), new ConcurrentHashMap<>());
        reserved.put(name, reservation);
        for (Dependency dependency : command.dependencies()) {
            InetSocketAddress address = Endpoint.addressesOf(dependency.host()).stream()
                    .map(host -> new InetSocketAddress(host, dependency.port()))
                    .filter(ConnectivityCheck::accepts)
                    .findFirst()
                    .orElseThrow(() -> new PeerException("the dependency %s accepts no connection at %s"
                            .formatted(dependency.name(), dependency.address())));
            reservation.relays().put(dependency.name(), new DependencyRelay(address));
        }
        return reservation.port();
    }

    DependencyRelay relay(String name, String dependency) {
        return requireNonNull(requireNonNull(reserved.get(name)).relays().get(dependency));
    }

    /** Returns once the service's port is open, and its readiness probe passes if it has one. */
    Agent.StartedService start(String name, ServiceCommand command, String bind, boolean onHarnessMachine) {
        Reservation reservation = reserved.get(name);
        ServiceCommand called = reservation == null
                ? command
                : command.calling(command.dependencies().stream()
                        .map(each -> new Dependency(
                                each.name(),
                                Endpoint.LOOPBACK,
                                relay(name, each.name()).port()))
                        .toList());
        int port = reservation == null ? freePort() : reservation.port();
        long launched = System.nanoTime();
        ServiceProcess service = new ServiceProcess(name, called, command.folder(onHarnessMachine), bind, port, logs);
        running.put(name, service);
        List<InetSocketAddress> addresses = Stream.of(bind, "localhost")
                .flatMap(host -> Endpoint.addressesOf(host).stream())
                .distinct()
                .map(address -> new InetSocketAddress(address, service.port()))
                .toList();
        long deadline = launched + command.startTimeout().toNanos();
        String within = "within " + Units.formatTime(command.startTimeout()) + " (start-timeout)";
        await(
                service,
                () -> addresses.stream().anyMatch(ServiceProcesses::staysOpen),
                deadline,
                "did not listen on port %d %s; it must take its port from {{port}} or PORT".formatted(port, within));
        double listeningSeconds = (System.nanoTime() - launched) / 1e9;
        command.readyUrl(bind.contains(":") ? "[" + bind + "]" : bind, port)
                .ifPresent(url -> await(
                        service,
                        new ReadinessProbe(url)::passes,
                        deadline,
                        "did not pass its readiness probe " + within));
        return new Agent.StartedService(port, service.pid(), launched, listeningSeconds);
    }

    /** See {@link Termination}. Whatever is left of the service is then ended, and it does not count as having failed. */
    @Nullable
    Duration terminate(String name, long atNanos, Duration limit) {
        ServiceProcess service = requireNonNull(running.get(name));
        Duration took = Termination.run(
                ProcessHandle.of(service.pid())
                        .orElseThrow(() -> new PeerException(
                                service.fail("ended before it was told to").message())),
                atNanos,
                limit);
        stop(name);
        return took;
    }

    /** A process may open its port once, just to see that it can. */
    private static boolean staysOpen(InetSocketAddress address) {
        if (!ConnectivityCheck.accepts(address)) {
            return false;
        }
        Threads.sleep(Duration.ofMillis(5));
        return ConnectivityCheck.accepts(address);
    }

    private static void await(ServiceProcess service, BooleanSupplier condition, long deadline, String symptom) {
        while (!condition.getAsBoolean()) {
            TrialRecord.Failure exit = service.failure();
            if (exit != null) {
                throw new PeerException(exit.message());
            } else if (System.nanoTime() - deadline > 0) {
                throw new PeerException(service.fail(symptom).message());
            }
            Threads.sleep(POLL);
        }
    }

    Optional<ServiceProcess> named(String name) {
        return Optional.ofNullable(running.get(name));
    }

    /** The target as this host's drivers call it. A started service is the one provider of its cell. */
    Target asCalled(Target target, List<Endpoint> providers) {
        return ServiceCommand.of(target)
                .map(command -> command.runningAt(providers.get(0), runsHere(providers.get(0))))
                .orElse(target);
    }

    void stop(String name) {
        Optional.ofNullable(running.remove(name)).ifPresent(ServiceProcess::stop);
        Optional.ofNullable(reserved.remove(name))
                .ifPresent(reservation -> reservation.relays().values().forEach(DependencyRelay::close));
    }

    /** All at once, since each may take seconds. */
    void stopAll() {
        running.keySet().stream()
                .map(name -> CompletableFuture.runAsync(() -> stop(name), task -> Threads.start("stop", task)))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private boolean runsHere(Endpoint provider) {
        return running.values().stream().anyMatch(service -> service.port() == provider.port())
                || reserved.values().stream().anyMatch(reservation -> reservation.port() == provider.port());
    }

    private int freePort() {
        while (true) {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                if (givenPorts.add(socket.getLocalPort())) {
                    return socket.getLocalPort();
                }
            } catch (IOException e) {
                throw new PeerException("cannot find a free port: " + e.getMessage());
            }
        }
    }
}

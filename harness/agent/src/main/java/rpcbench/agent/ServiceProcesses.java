package rpcbench.agent;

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
import java.util.stream.Stream;
import rpcbench.core.Endpoint;
import rpcbench.core.Threads;
import rpcbench.core.Units;
import rpcbench.model.TrialRecord;
import rpcbench.model.service.ServiceCommand;
import rpcbench.model.service.Target;
import rpcbench.process.control.PeerException;

/** The users' services that run on this host, by name. Thread-safe. */
final class ServiceProcesses {
    private static final Duration POLL = Duration.ofMillis(50);

    private final Path logs;
    private final Map<String, ServiceProcess> running = new ConcurrentHashMap<>();

    /** A service binds its port only some time after it was given it, so no port is given twice. */
    private final Set<Integer> givenPorts = ConcurrentHashMap.newKeySet();

    ServiceProcesses(Path logs) {
        this.logs = logs;
    }

    /** Returns once the service's port is open. */
    Agent.StartedService start(String name, ServiceCommand command, String bind, boolean onHarnessMachine) {
        ServiceProcess service =
                new ServiceProcess(name, command, command.folder(onHarnessMachine), bind, freePort(), logs);
        running.put(name, service);
        List<InetSocketAddress> addresses = Stream.of(bind, "localhost")
                .flatMap(host -> Endpoint.addressesOf(host).stream())
                .distinct()
                .map(address -> new InetSocketAddress(address, service.port()))
                .toList();
        long deadline = System.nanoTime() + command.startTimeout().toNanos();
        while (addresses.stream().noneMatch(ConnectivityCheck::accepts)) {
            TrialRecord.Failure exit = service.failure();
            if (exit != null) {
                throw new PeerException(exit.message());
            } else if (System.nanoTime() - deadline > 0) {
                throw new PeerException(service.fail(
                                "did not listen on port %d within %s (start-timeout); it must take its port from {{port}} or PORT"
                                        .formatted(service.port(), Units.formatTime(command.startTimeout())))
                        .message());
            }
            Threads.sleep(POLL);
        }
        return new Agent.StartedService(service.port(), service.pid());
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
    }

    /** All at once, since each may take seconds. */
    void stopAll() {
        running.keySet().stream()
                .map(name -> CompletableFuture.runAsync(() -> stop(name), task -> Threads.start("stop", task)))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private boolean runsHere(Endpoint provider) {
        return running.values().stream().anyMatch(service -> service.port() == provider.port());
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

package rpcbench.runner.warmup;

import java.time.Duration;
import java.util.Optional;
import rpcbench.core.Units;
import rpcbench.core.settings.Settings;
import rpcbench.load.Driver;
import rpcbench.model.plan.Plan;
import rpcbench.model.service.ServiceCommand;
import rpcbench.process.control.PeerException;
import rpcbench.runner.hosts.RunClock;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.processes.RunningJvms;
import rpcbench.runner.trial.LoadAmount;
import rpcbench.runner.trial.Trial;

/** Waits until a started service answers a real request. Many open their port well before they can. */
public final class ServiceReadiness {
    private static final Duration PAUSE = Duration.ofMillis(300);

    private ServiceReadiness() {}

    /** Returns at once for a cell that starts no service. It throws {@code PeerException} if the service never answers. */
    public static void await(Plan plan, Settings cell, RunningJvms jvms) {
        Optional<ServiceCommand> command = ServiceCommand.of(plan.targets(), cell);
        if (command.isEmpty()) {
            return;
        }
        RunClock clock = jvms.cluster().clock();
        Duration limit = command.get().startTimeout();
        long start = clock.nanos();
        for (Optional<String> problem = tryOnce(plan, cell, jvms);
                problem.isPresent();
                problem = tryOnce(plan, cell, jvms)) {
            if (jvms.failureOf(cell).isPresent()) {
                throw new PeerException(problem.get());
            } else if (clock.since(start).compareTo(limit) > 0) {
                RunningJvm service = jvms.of(cell).get(0);
                String symptom = "opened its port, but no request succeeded within %s (start-timeout). The last one: %s"
                        .formatted(Units.formatTime(limit), problem.get());
                service.agent().failService(service.name(), symptom);
                throw new PeerException(symptom);
            }
            clock.sleep(PAUSE);
        }
    }

    /** Empty if every driver's request succeeded; otherwise why one did not. */
    private static Optional<String> tryOnce(Plan plan, Settings cell, RunningJvms jvms) {
        try {
            return new Trial(Trial.oneCaller(cell), jvms)
                    .run(LoadAmount.requests(1, plan.seed())).outputs().stream()
                            .map(Driver.Output::result)
                            .filter(result -> result.ok() == 0)
                            .map(result -> Optional.ofNullable(result.detail()).stream()
                                    .flatMap(detail -> detail.examples().entrySet().stream())
                                    .map(example -> example.getKey() + ", " + example.getValue())
                                    .findFirst()
                                    .orElse("no reply"))
                            .findFirst();
        } catch (PeerException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}

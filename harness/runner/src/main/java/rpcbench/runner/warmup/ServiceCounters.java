package rpcbench.runner.warmup;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rpcbench.model.watch.ServiceReading;
import rpcbench.runner.processes.RunningJvm;
import rpcbench.runner.trial.MeasurementWindow;
import rpcbench.runner.trial.TrialKind;
import rpcbench.runner.trial.TrialParticipants;

/** Reads the counters of a started service around one window of warm-up. In a cell that starts no service it does nothing. */
final class ServiceCounters implements TrialKind {
    private final List<ServiceReading> readings = new ArrayList<>();
    private Optional<RunningJvm> service = Optional.empty();

    @Override
    public void begin(TrialParticipants participants) {
        service = participants.providers().stream()
                .filter(jvm -> jvm.pid() != null)
                .findFirst();
    }

    @Override
    public void connected() {
        service.ifPresent(jvm -> {
            jvm.agent().watchService(jvm.name(), jvm.watchSpec());
            readings.add(jvm.agent().readService(jvm.name()));
        });
    }

    @Override
    public void drive(MeasurementWindow window) {
        window.drive();
        service.ifPresent(jvm -> readings.add(jvm.agent().readService(jvm.name())));
    }

    /** Zero for a program that is not a JVM. */
    long compiledMillis() {
        return Math.round(grew(ServiceReading.Figure.JIT_SECONDS).orElse(0.0) * 1000);
    }

    /** Only of a JVM, whose heap has an end. Another program that keeps growing is leaking, and would never be warm. */
    Optional<Long> newPages() {
        return grew(ServiceReading.Figure.PAGE_FAULTS)
                .filter(faults -> grew(ServiceReading.Figure.JIT_SECONDS).isPresent())
                .flatMap(faults -> grew(ServiceReading.Figure.RESIDENT_BYTES)
                        .map(bytes -> NewPages.count(faults.longValue(), bytes.longValue())));
    }

    private Optional<Double> grew(ServiceReading.Figure figure) {
        return readings.size() < 2
                ? Optional.empty()
                : readings.get(0)
                        .get(figure)
                        .flatMap(before -> readings.get(1).get(figure).map(after -> after - before));
    }
}

package rpcbench.runner;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.load.service.TargetPreparer;
import rpcbench.model.plan.Plan;
import rpcbench.model.plan.Targets;
import rpcbench.model.secrets.Secrets;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;
import rpcbench.runner.hosts.Installation;
import rpcbench.runner.hosts.Pods;
import rpcbench.runner.processes.JvmSpec;
import rpcbench.runner.schedule.TimeEstimates;

/** A plan with its JVM profiles and its targets. */
public record PreparedPlan(Plan plan, Map<String, String> profiles, Targets targets) {

    /** Looks for JVM profiles beside the file. */
    public static PreparedPlan of(Installation installation, Plan plan, Targets targets, Path file) {
        Map<String, String> profiles = new TreeMap<>();
        JvmSpec.all(plan)
                .forEach(spec -> profiles.computeIfAbsent(
                        spec.profile(), name -> Secrets.VARIABLES.conceal(installation.profile(name, file))));
        return new PreparedPlan(plan, profiles, targets);
    }

    /** Refuses a target whose requests cannot be made, and a JVM profile whose secrets are not in the environment. It reads every file that the targets name. */
    public PreparedPlan checked() {
        profiles.values().forEach(Secrets.VARIABLES::valuesIn);
        TargetPreparer scripts = new TargetPreparer(targets.sources(), Path.of(""), null);
        Set<Key<?>> ofEncoding = Set.of(Keys.TARGET, Keys.HANDLER, Keys.SERVER, Keys.PROTOCOL, Keys.SERIALIZATION);
        plan.cells().stream()
                .map(cell -> cell.only(ofEncoding::contains))
                .distinct()
                .forEach(cell -> cell.ownService()
                        .ifPresent(name ->
                                scripts.check(requireNonNull(targets.live().get(name)), cell)));
        return this;
    }

    /** Of each file that its targets name, but those that may hold credentials, which even a digest could give away. */
    public Map<String, String> digests() {
        String secret = plan.targets().values().stream()
                .flatMap(target -> target.methods().stream())
                .map(method -> method.all(TargetKey.CURL) + " " + method.all(TargetKey.HEADERS) + " "
                        + method.all(TargetKey.CERT) + " " + method.all(TargetKey.KEY) + " "
                        + method.all(TargetKey.SETUP) + " " + method.all(TargetKey.CSV))
                .collect(Collectors.joining());
        return targets.sources().read().entrySet().stream()
                .filter(file -> !secret.contains(file.getKey()) && !TargetFiles.isEnvironment(file.getKey()))
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        file -> TargetFiles.digest(file.getValue()),
                        (one, same) -> one,
                        TreeMap::new));
    }

    /** Generous, since a pod that reaches its deadline ends the run. */
    public Pods pods(Duration measuring) {
        return Pods.lasting(TimeEstimates.total(plan, measuring).multipliedBy(3).plusMinutes(15));
    }
}

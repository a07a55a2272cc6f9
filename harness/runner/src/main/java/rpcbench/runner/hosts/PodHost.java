package rpcbench.runner.hosts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Json;
import rpcbench.core.Threads;
import rpcbench.core.Units;
import rpcbench.model.plan.HostSpec;
import rpcbench.model.plan.PodSpec;
import rpcbench.process.control.PeerException;
import tools.jackson.databind.JsonNode;

/** A pod, made and reached with the user's kubectl. It polls, so that it needs no right to list or watch. */
final class PodHost implements Host {
    private static final Set<String> HOPELESS =
            Set.of("ImagePullBackOff", "InvalidImageName", "CreateContainerConfigError");

    private final HostSpec host;
    private final PodSpec spec;
    private final Pods pods;
    private JsonNode pod = Json.MAPPER.missingNode();
    private volatile @Nullable String refusal;
    private boolean created;
    private boolean destroyed;

    PodHost(HostSpec host, PodSpec spec, Pods pods) {
        this.host = host;
        this.spec = spec;
        this.pods = pods;
    }

    @Override
    public void create() {
        request();
        if (refusal != null) {
            throw new PeerException("pod " + pods.name(host) + " was refused: " + refusal);
        }
        long deadline = System.nanoTime() + Units.parseTime(spec.patience()).toNanos();
        for (pod = get(); !pod.at("/status/phase").asString("").equals("Running"); pod = get()) {
            boolean pending = pod.at("/status/phase").asString("Pending").equals("Pending");
            boolean hopeless = HOPELESS.contains(
                    pod.at("/status/containerStatuses/0/state/waiting/reason").asString(""));
            if (!pending || hopeless || System.nanoTime() - deadline > 0) {
                throw new PeerException(
                        "pod " + pods.name(host) + (pending ? " stays pending: " : " did not start: ") + reason(pod));
            }
            Threads.sleep(Duration.ofMillis(500));
        }
    }

    @Override
    public List<String> command(List<String> words) {
        return Stream.concat(
                        kubectl("exec", "--stdin", "--container=" + Pods.CONTAINER, pods.name(host), "--").stream(),
                        words.stream())
                .toList();
    }

    @Override
    public String address() {
        return pod.at("/status/podIP").asString("");
    }

    @Override
    public Optional<String> cache() {
        return Optional.of("\"${TMPDIR:-/tmp}/rpcbench-jars-$(id -u)\"");
    }

    @Override
    public String node() {
        return pod.at("/spec/nodeName").asString("");
    }

    @Override
    public String explainLoss() {
        try {
            return "pod " + pods.name(host) + ": " + reason(get());
        } catch (PeerException e) {
            return "pod " + pods.name(host) + ": " + e.getMessage();
        }
    }

    @Override
    public synchronized void destroy() {
        destroyed = true;
        if (created) {
            ShellQuoting.output(kubectl("delete", "pod", pods.name(host), "--ignore-not-found", "--wait=false"), "");
        }
    }

    /** Under the lock, so that Ctrl-C cannot come between making the pod and knowing that it must be removed. */
    @Override
    public synchronized void request() {
        if (created || destroyed || refusal != null) {
            return;
        }
        try {
            ShellQuoting.output(kubectl("create", "--validate=false", "--filename=-"), pods.manifest(host));
            created = true;
        } catch (PeerException e) {
            refusal = String.valueOf(e.getMessage());
        }
    }

    private JsonNode get() {
        return Json.MAPPER.readTree(ShellQuoting.output(kubectl("get", "pod", pods.name(host), "--output=json"), ""));
    }

    /** The cluster's own words, from wherever in the status it put them. */
    private static String reason(JsonNode pod) {
        String reasons = pod.path("status").findParents("reason").stream()
                .map(part -> (part.path("reason").asString("") + " "
                                + part.path("message").asString(""))
                        .strip())
                .distinct()
                .collect(Collectors.joining("; "));
        return reasons.isEmpty() ? "its phase is " + pod.at("/status/phase").asString("unknown") : reasons;
    }

    private List<String> kubectl(String... words) {
        List<String> command = new ArrayList<>(List.of("kubectl"));
        Optional.ofNullable(spec.context()).ifPresent(context -> command.add("--context=" + context));
        Optional.ofNullable(spec.namespace()).ifPresent(namespace -> command.add("--namespace=" + namespace));
        command.addAll(List.of(words));
        return command;
    }
}

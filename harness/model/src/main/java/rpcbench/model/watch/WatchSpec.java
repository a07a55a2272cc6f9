package rpcbench.model.watch;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;

/**
 * Where to look at a service, and at the tiers behind it. A process and a metrics page with the same name are one tier.
 *
 * @param called the address that the load goes to; absent if a registry decides that
 */
public record WatchSpec(
        List<Pid> pids, List<Metrics> metrics, @Nullable Address called) {
    private static final String AUTO = "auto";
    private static final Pattern NAMED = Pattern.compile("(?s)(?:([\\p{L}\\p{N}_.-]{1,40})\\s*=\\s*)?(.*)");

    /**
     * A process on the watching host, with the processes below it.
     *
     * @param id absent for whichever process serves the called port
     */
    public record Pid(@Nullable String name, @Nullable Long id) {}

    /** A Prometheus endpoint. */
    public record Metrics(@Nullable String name, String url) {}

    public record Address(String host, int port) {
        public static Optional<Address> of(Target target) {
            return target.scheme().isRegistry()
                    ? Optional.empty()
                    : Optional.of(new Address(
                            target.endpoint().host(), target.endpoint().port()));
        }
    }

    /** Empty if the target has neither key. */
    public static Optional<WatchSpec> of(Target target) {
        List<Pid> pids = target.all(TargetKey.PID).stream()
                .flatMap(typed -> Stream.of(typed.split(",", -1)))
                .map(WatchSpec::parsePid)
                .toList();
        List<Metrics> metrics = target.all(TargetKey.METRICS).stream()
                .map(WatchSpec::parseMetrics)
                .toList();
        refuseRepeats("pid", pids.stream().map(Pid::name));
        refuseRepeats("pid", pids.stream().map(pid -> pid.id == null ? AUTO : pid.id.toString()));
        refuseRepeats("metrics", metrics.stream().map(Metrics::name));
        refuseRepeats("metrics", metrics.stream().map(Metrics::url));
        return pids.isEmpty() && metrics.isEmpty()
                ? Optional.empty()
                : Optional.of(new WatchSpec(pids, metrics, Address.of(target).orElse(null)));
    }

    /** For a service that rpcbench has started on the watching host. */
    public static WatchSpec ofStarted(long pid, Address address) {
        return new WatchSpec(List.of(new Pid(null, pid)), List.of(), address);
    }

    /** Also looks where another spec does. The function fills in that one's URLs. */
    public WatchSpec and(WatchSpec more, UnaryOperator<String> url) {
        return new WatchSpec(
                Stream.concat(pids.stream(), more.pids.stream().filter(pid -> pid.id != null))
                        .toList(),
                Stream.concat(
                                metrics.stream(),
                                more.metrics.stream().map(page -> new Metrics(page.name, url.apply(page.url))))
                        .toList(),
                called);
    }

    /** The pids that were given as numbers. */
    public List<Long> ids() {
        return pids.stream().map(Pid::id).filter(Objects::nonNull).toList();
    }

    private static Pid parsePid(String typed) {
        MatchResult named = split(typed);
        String id = named.group(2);
        if (!id.matches("[1-9]\\d{0,8}") && !id.equalsIgnoreCase(AUTO)) {
            throw new BadInputException(
                    "pid: " + Words.quote(typed) + " is not the id of one process; give PID, NAME=PID or auto");
        }
        return new Pid(named.group(1), id.equalsIgnoreCase(AUTO) ? null : Long.valueOf(id));
    }

    /** The URL is stored with the run, so it may hold nothing that could be a credential. */
    private static Metrics parseMetrics(String typed) {
        MatchResult named = split(typed);
        if (!named.group(2).matches("(?i)https?://[^\\s/?#@]+(/[^\\s?#]*)?")) {
            throw new BadInputException(
                    "metrics: give a URL such as http://127.0.0.1:8080/actuator/prometheus, with no user name and no query");
        }
        return new Metrics(named.group(1), named.group(2));
    }

    /** Group 1 is the name, if there is one, and group 2 the rest. */
    private static MatchResult split(String typed) {
        return NAMED.matcher(typed.strip()).results().findFirst().orElseThrow();
    }

    private static void refuseRepeats(String key, Stream<@Nullable String> values) {
        List<String> given = values.filter(Objects::nonNull).toList();
        given.stream()
                .filter(value -> given.indexOf(value) != given.lastIndexOf(value))
                .findFirst()
                .ifPresent(value -> {
                    throw new BadInputException(key + ": " + Words.quote(value) + " is given twice");
                });
    }
}

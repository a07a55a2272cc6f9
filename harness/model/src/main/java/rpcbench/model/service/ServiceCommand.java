package rpcbench.model.service;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Syntax;

/** A target that rpcbench starts itself. Its command, its environment and its URL may hold the port and the host that it is given. */
public record ServiceCommand(Target target) {
    public static final String PORT = "port";
    public static final String HOST = "host";

    private static final Syntax<Duration> START_TIME = Syntax.time(Duration.ofSeconds(1), Duration.ofHours(1));
    private static final Duration DEFAULT_START_TIME = Duration.ofMinutes(2);
    private static final Pattern AUTHORITY =
            Pattern.compile("(?<=://)(?<user>[^/?#]*@)?(?<host>[^/?#]*):\\{\\{\\s*port\\s*}}");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127\\.[\\d.]+|\\[::1]");

    private static final Pattern REGISTRY = Pattern.compile("(?i)(zookeeper|nacos)://");
    private static final Pattern PROBE = Pattern.compile("https?://[\\w.:\\[\\]-]+(/[\\w./~=&?-]*)?");

    /** Empty for a target that is already running. */
    public static Optional<ServiceCommand> of(Target target) {
        return target.has(TargetKey.COMMAND) ? Optional.of(new ServiceCommand(target)) : Optional.empty();
    }

    /** Empty for a cell that starts no command. */
    public static Optional<ServiceCommand> of(Map<String, Target> targets, Settings cell) {
        return cell.get(Keys.TARGET).map(targets::get).flatMap(ServiceCommand::of);
    }

    /** The target's URL. Where the port is not known yet, it has a stand-in, so that the rest can be checked. */
    static String checkableUrl(Target target) {
        String url = target.get(TargetKey.URL);
        Matcher authority = AUTHORITY.matcher(url);
        boolean hasPort = authority.find();
        if (hasPort != target.has(TargetKey.COMMAND)
                && (hasPort || !REGISTRY.matcher(url).lookingAt())) {
            throw new BadInputException(
                    target.has(TargetKey.COMMAND)
                            ? "each started service gets a port of its own, so the URL needs {{port}}, as in http://127.0.0.1:{{port}}/"
                            : "{{port}} in a URL needs a command that starts the service; see launch: in docs/test-my-service/launch.md");
        }
        return CommandTemplate.fillText(url, address(Endpoint.LOOPBACK, 1));
    }

    /** As the user would type it, with the places for the port and the host still in it. */
    public String text() {
        return target.get(TargetKey.COMMAND);
    }

    public String command(String host, int port) {
        return CommandTemplate.fill(text(), places(host, port));
    }

    public List<Dependency> dependencies() {
        return target.all(TargetKey.DEPENDENCIES).stream()
                .map(Dependency::parse)
                .toList();
    }

    /** The same command, which calls its dependencies at these addresses. */
    public ServiceCommand calling(List<Dependency> others) {
        return new ServiceCommand(target.with(
                TargetKey.DEPENDENCIES,
                others.stream().map(each -> each.name() + "=" + each.address()).toList()));
    }

    /** The URL of its readiness probe, if it has one. */
    public Optional<String> readyUrl(String host, int port) {
        return target.find(TargetKey.READY).map(url -> CommandTemplate.fillText(url.strip(), address(host, port)));
    }

    /** What the service gets beyond the environment of its host. */
    public Map<String, String> environment(String host, int port) {
        Map<String, String> environment = new TreeMap<>(Map.of("PORT", String.valueOf(port)));
        for (String pair : target.all(TargetKey.ENV)) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2 || !parts[0].matches("[^\\s\\x00]+") || pair.contains("\0")) {
                throw new BadInputException("env takes NAME: value pairs");
            }
            environment.put(parts[0], CommandTemplate.fillText(parts[1], places(host, port)));
        }
        return environment;
    }

    /** The working folder. Without {@code folder} it is the plan's own on this machine, and the home folder on another. */
    public Path folder(boolean onThisMachine) {
        Path base = Path.of(
                onThisMachine ? target.find(TargetKey.PLAN_FOLDER).orElse("") : System.getProperty("user.home"));
        return base.resolve(target.find(TargetKey.FOLDER).orElse(""))
                .toAbsolutePath()
                .normalize();
    }

    /** How long it may take until a request succeeds. */
    public Duration startTimeout() {
        return target.parse(TargetKey.START_TIMEOUT, START_TIME).orElse(DEFAULT_START_TIME);
    }

    /**
     * The target as a driver calls it, once the service runs.
     *
     * @param sameHost whether the driver runs on the service's host, where a loopback address reaches it
     */
    public Target runningAt(Endpoint service, boolean sameHost) {
        if (!AUTHORITY.matcher(target.get(TargetKey.URL)).find()) {
            // A registry may list other providers, which must get no load.
            return target.with(TargetKey.COMMAND, List.of())
                    .with(TargetKey.PROVIDER_PORT, List.of(String.valueOf(service.port())));
        }
        String host = service.host().contains(":") ? "[" + service.host() + "]" : service.host();
        boolean keepsLoopback = sameHost
                && !CommandTemplate.names(text() + target.all(TargetKey.ENV)).contains(HOST);
        Matcher authority = AUTHORITY.matcher(target.get(TargetKey.URL));
        String url = authority.find()
                        && !keepsLoopback
                        && LOOPBACK.matcher(authority.group("host")).matches()
                ? new StringBuilder(target.get(TargetKey.URL))
                        .replace(authority.start("host"), authority.end("host"), host)
                        .toString()
                : target.get(TargetKey.URL);
        return target.with(TargetKey.COMMAND, List.of())
                .with(TargetKey.URL, List.of(CommandTemplate.fillText(url, address(host, service.port()))));
    }

    /** Refuses what could not be started. */
    public void check() {
        startTimeout();
        environment(Endpoint.LOOPBACK, 1);
        checkDependencies();
        if (!readyUrl(Endpoint.LOOPBACK, 1)
                .map(url -> PROBE.matcher(url).matches())
                .orElse(true)) {
            throw new BadInputException(
                    "ready: give a URL such as http://127.0.0.1:{{port}}/actuator/health/readiness");
        }
        Set<String> unknown = new TreeSet<>(CommandTemplate.names(command(Endpoint.LOOPBACK, 1)));
        if (!unknown.isEmpty()) {
            throw new BadInputException("the command has {{%s}}, and options has no such name"
                    .formatted(unknown.iterator().next()));
        }
    }

    private void checkDependencies() {
        Set<String> used = CommandTemplate.names(text() + " " + target.all(TargetKey.ENV));
        Set<String> taken = new HashSet<>(Set.of(HOST, PORT));
        for (Dependency dependency : dependencies()) {
            if (!taken.add(dependency.name())) {
                throw new BadInputException("dependency: the name " + dependency.name() + " is taken");
            } else if (!used.contains(dependency.name())) {
                throw new BadInputException("the command has no {{%s}}; put that where it takes the address of %1$s"
                        .formatted(dependency.name()));
            }
        }
    }

    private Map<String, List<String>> places(String host, int port) {
        Map<String, List<String>> places = new HashMap<>(address(host, port));
        dependencies().forEach(dependency -> places.putIfAbsent(dependency.name(), List.of(dependency.address())));
        return places;
    }

    private static Map<String, List<String>> address(String host, int port) {
        return Map.of(HOST, List.of(host), PORT, List.of(String.valueOf(port)));
    }
}

package rpcbench.agent;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.load.Driver;
import rpcbench.load.turns.TurnResults;
import rpcbench.load.turns.TurnSpec;
import rpcbench.model.CallTimeline;
import rpcbench.model.DependencyTraffic;
import rpcbench.model.HoldSpec;
import rpcbench.model.HostFacts;
import rpcbench.model.HostRecord;
import rpcbench.model.IdleConnectionCounts;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RestartTimes;
import rpcbench.model.Role;
import rpcbench.model.Tick;
import rpcbench.model.TrialRecord;
import rpcbench.model.service.Target;
import rpcbench.model.watch.JvmSettings;
import rpcbench.model.watch.SampledStack;
import rpcbench.model.watch.ServiceReading;
import rpcbench.model.watch.ServiceWatch;
import rpcbench.model.watch.WatchSpec;
import rpcbench.process.control.Census;
import rpcbench.process.control.Preparation;
import rpcbench.process.control.Sample;
import rpcbench.process.control.ServiceFacts;

/** What the harness can ask of a host. Every time is on the host's own monotonic clock. */
public interface Agent {
    /** An agent that hears nothing from {@link #clockNanos} for this long ends itself and its children. */
    Duration SILENCE_LIMIT = Duration.ofSeconds(20);

    /** A process that takes longer than this to answer has hung. */
    Duration ANSWER_LIMIT = Duration.ofSeconds(15);

    Duration START_LIMIT = Duration.ofMinutes(2);

    /** The program that runs this JVM. */
    String OWN_JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** The host's clock. The harness calls this regularly as its heartbeat. */
    long clockNanos();

    /** The total compile time of the agent's own JVM, in which the generator runs. */
    long compileMillis();

    HostFacts facts(String name);

    /** Opens a port for a short while, so that other hosts can prove that they reach this one. */
    int listen(String bind);

    /** The median time of a few TCP handshakes. */
    double roundTripMillis(String host, int port);

    /** The major version of the JDK at that path, such as 21. It throws if that JDK does not run. */
    int javaFeature(String jdk);

    /** A loopback address of this host that leads to the server, with that round trip added. */
    Endpoint relay(Endpoint server, Duration roundTrip);

    /** Hands over the plan's targets and handlers, with the files that they name. Only a jar is ever written to disk. */
    void uploadTargets(Map<String, Target> targets, Map<String, byte[]> files);

    /** Returns once the process is ready for load. */
    ServiceFacts start(Launch launch);

    /**
     * Runs the command of an uploaded target, and returns once its port is open. {@link #stop} and {@link #failureOf} take its name.
     *
     * @param onHarnessMachine whether this host is the machine that the plan was read on
     */
    StartedService startService(String name, String target, String bind, boolean onHarnessMachine);

    /** Returns the port that {@link #startService} will give that name. The service will call its dependencies through relays. */
    int reserveService(String name, String target);

    /** Adds a delay to each reply of one such dependency, and returns what has passed since the delay was last set. */
    DependencyTraffic delayDependency(String name, String dependency, Duration delay);

    /** Sends a started service SIGTERM at that moment. Returns how long it took to end; null if it had to be killed at the limit. */
    @Nullable
    Duration terminateService(String name, long atNanos, Duration limit);

    /** Ends a started service that is of no use. {@link #failureOf} then gives the symptom, with its last log lines. */
    void failService(String name, String symptom);

    /** Kills the process a while after {@code fromNanos}, and starts it again on the same port. Times count from then. */
    RestartTimes restart(String process, long fromNanos, Duration after);

    Census measureAfterGc(String process);

    /** Starts opening idle connections, which {@link #idleConnectionCounts} and {@link #closeIdleConnections} then name by the spec's share. */
    void openIdleConnections(HoldSpec spec);

    IdleConnectionCounts idleConnectionCounts(int share);

    void closeIdleConnections(int share);

    /** What a driver has measured so far, with its seconds from that index on; null if it cannot say. */
    Driver.@Nullable Output progress(int share, int firstTick);

    /** Blocks until a driver's second with that index has passed; null if its load ends without it. */
    @Nullable
    Tick awaitTick(int share, int index);

    /** Makes a prepared driver count its calls by when they were due. */
    void keepTimeline(int share, CallTimeline.Spec spec);

    /** What it has counted in that way, with the slices from that index on. */
    CallTimeline timeline(int share, int firstSlice);

    /** For a target in a registry: the time in which Dubbo's consumers raise its provider's weight to the full value. */
    Duration weightWarmup(LoadSpec spec);

    /** Ends a driver's window early. */
    void stopDriver(int share);

    /** The same, with a result that says that the user ended it. */
    void interruptDriver(int share);

    /** The samples since the last call; null before the window. It throws if a watched process has failed. */
    @Nullable
    Watched samplesSoFar();

    /** Kills the process, if it still runs. It does not count as having failed. */
    void stop(String process);

    /** Why the process is no longer usable, with its last log lines; null while it is. */
    TrialRecord.@Nullable Failure failureOf(String process);

    /** Gets a process ready for a trial, and returns the counters that the trial starts from. */
    Sample prepare(String process, Preparation preparation);

    /** As {@link #prepare}, for a consumer that serves several rivals, by their numbers, in short turns. */
    Sample prepareRivals(String consumer, Map<Integer, Preparation> byRival);

    /** Waits until the process has no work left, closes its connections, and returns its final counters. */
    Sample drain(String process, Duration limit);

    /** A profiler in a user's own service stops by itself after the limit. */
    void startProfile(String process, Duration limit);

    String stopProfile(String process, String title);

    /** Call it before a watched JVM has compiled its code, so that a profile can tell inlined methods apart. */
    void prepareStackProfile(String name);

    /** Samples where a watched service computes, allocates and waits, for at most the limit. Call it while that has no load. */
    void startStackProfile(String name, Duration limit);

    List<SampledStack> stopStackProfile(String name);

    /** Runs the generator's code for this load against a stand-in, and returns how many connections it takes to reach every address of the real target. */
    int warmGenerator(LoadSpec spec);

    /** Makes the spec's few requests now, and gives their replies. They hold a user's data, so they must never be stored. */
    Answers answers(LoadSpec spec);

    /** Sets up the driver that {@link #drive} then names by the spec's {@link LoadSpec#slot}. */
    void prepareDriver(LoadSpec spec);

    Driver.Output drive(int share, long startNanos);

    /** Sends a sample of a target's requests, one by one. Every call sends the same ones, where they can be sent twice. */
    List<SampledReply> sampleReplies(LoadSpec spec);

    /** Opens the connections of all the rivals that {@link #driveTurns} then calls in short turns. */
    void prepareTurns(TurnSpec spec);

    /** Starts at {@code startNanos} and blocks until every call has ended. */
    TurnResults driveTurns(int share, long startNanos);

    /** Starts sampling the processes and the host at {@code fromNanos}. Without a length, it goes on until it is ended. */
    void beginSampling(List<String> processes, long fromNanos, @Nullable Duration length);

    /** Waits for the end of the sampling's length, unless the load was stopped early. */
    Watched endSampling(boolean early);

    /**
     * Starts watching a user's own service. With the same spec again, it does nothing.
     * {@link #startProfile}, {@link #stopProfile} and {@link #stop} then take that name too; the last only ends the watching.
     */
    void watchService(String name, WatchSpec spec);

    /** The counters of its processes now. */
    ServiceReading readService(String name);

    /** The pid and the program of the process on this host that serves an address; null if there is no such one. */
    @Nullable
    String serverAt(WatchSpec.Address address);

    /** Reads back whether it has these system properties, and its heap and collector. It attaches to a JVM. */
    JvmSettings readJvmSettings(String name, Map<String, String> properties);

    /** Whether an inspection would see more of the service than an ordinary window does. */
    boolean needsInspection(String name);

    /** Makes the service's next window an inspection, in which thread dumps pause it. It should have no load now. */
    void prepareInspection(String name);

    /** Starts sampling it at {@code fromNanos}. Without a length, that goes on until it is ended. */
    void beginServiceWatch(String name, long fromNanos, @Nullable Duration length);

    /** For an inspection, it blocks until enough has been seen, or the window is over. */
    ServiceWatch endServiceWatch(String name);

    /** The process and GC logs that have changed since the last call, by file name. */
    Map<String, byte[]> logs();

    /** The replies are decoded as text, in the order that they came. */
    record Answers(LoadResult result, List<String> replies) {}

    /**
     * A user's service that is running. It is the process with this id, or one of its descendants.
     *
     * @param listeningSeconds from when its command was run until its port was open
     */
    record StartedService(int port, long pid, long launchedNanos, double listeningSeconds) {}

    /**
     * A JVM to start.
     *
     * @param classPath relative to the agent's working folder
     * @param profile the text of an argument file
     * @param java the JDK that runs it; absent for the agent's own
     */
    record Launch(
            String name,
            Role role,
            List<String> classPath,
            String profile,
            List<String> arguments,
            @Nullable Integer openFiles,
            @Nullable String handler,
            @Nullable String java) {
        Launch with(Stream<String> others) {
            return new Launch(name, role, classPath, profile, others.toList(), openFiles, null, java);
        }
    }

    /** What was seen during one window. */
    record Watched(Map<String, List<Sample>> samples, Map<String, Long> residentBytes, HostRecord host) {}

    /**
     * What one request got.
     *
     * @param method empty unless the target has a mix
     * @param request its number; absent if it cannot be sent twice
     */
    record SampledReply(String method, @Nullable Long request, LoadResult result, String body) {}
}

package rpcbench.agent;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import rpcbench.core.Endpoint;
import rpcbench.load.Driver;
import rpcbench.load.protocol.PreparedTarget;
import rpcbench.load.protocol.WeightedRotation;
import rpcbench.load.service.TargetPreparer;
import rpcbench.model.LoadResult;
import rpcbench.model.LoadSpec;
import rpcbench.model.RequestNumbers;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetFiles;
import rpcbench.model.service.TargetKey;

/** Sends a sample of a target's requests one by one, and keeps each reply. */
final class ReplySampler {
    private static final int FEWEST = 20;

    /** Past these, only methods that have had no request get one. */
    private static final Duration ENOUGH_TIME = Duration.ofSeconds(2);

    private static final long ENOUGH_CHARS = 2 << 20;

    private final List<String> replies = new CopyOnWriteArrayList<>();
    private final TargetPreparer preparer;

    ReplySampler(TargetFiles sources, Path folder) {
        preparer = new TargetPreparer(sources, folder, replies::add);
    }

    /** The spec gives the most requests. Every call sends the same ones, apart from the values that must be unique. */
    List<Agent.SampledReply> sample(Target target, LoadSpec spec) {
        if (target.isEcho()) {
            // Every echo of the load is compared with its request, which says more than a sample would.
            return List.of();
        }
        Target seeded = target.has(TargetKey.SEED)
                ? target
                : target.with(TargetKey.SEED, List.of(String.valueOf(spec.seed() & Integer.MAX_VALUE)));
        PreparedTarget prepared = preparer.prepare(seeded, spec.settings(), spec.targets());
        WeightedRotation mix = prepared.deck();
        int cycle = mix.cycleLength();
        long period = mix.period();
        int count = (int) Math.min(requireNonNull(spec.requests()), Math.max(FEWEST, period));
        // The requests are spread over a data file, so that they do not all come from its first lines.
        long cyclesSkipped = Math.max(0, Math.min(period, Integer.MAX_VALUE) / cycle / count - 1);
        List<Agent.SampledReply> sampled = new ArrayList<>();
        Set<Integer> methods = new HashSet<>();
        long deadline = System.nanoTime() + ENOUGH_TIME.toNanos();
        long chars = 0;
        for (int index = 0; index < Math.max(count, cycle); index++) {
            long unique = spec.numbers().at(index, cycle, period);
            long repeated = index
                    + index * cyclesSkipped * cycle
                    + Math.floorMod(spec.numbers().first(), cycle);
            int method = mix.method(unique);
            if (methods.add(method) || (index < count && chars < ENOUGH_CHARS && System.nanoTime() - deadline < 0)) {
                Agent.SampledReply reply = mix.canRepeat(method)
                        ? send(prepared, spec, repeated, true)
                        : send(prepared, spec, unique, false);
                chars += reply.body().length();
                sampled.add(reply);
            }
        }
        return sampled;
    }

    /** A reply may hold the address that it was asked at, which differs between two builds. */
    private Agent.SampledReply send(PreparedTarget prepared, LoadSpec spec, long number, boolean repeated) {
        replies.clear();
        LoadSpec one = new LoadSpec(
                spec.settings(),
                spec.targets(),
                Duration.ZERO,
                null,
                1,
                0,
                spec.seed(),
                false,
                new RequestNumbers(number, 0, 1));
        try (Driver driver = Driver.of(one, prepared)) {
            LoadResult result = driver.drive(System.nanoTime()).result();
            String body = String.join("\n", replies);
            for (Endpoint server : prepared.endpoints()) {
                body = body.replace(server.authority(), "HOST:PORT");
            }
            WeightedRotation mix = prepared.deck();
            return new Agent.SampledReply(
                    mix.names().size() > 1 ? mix.names().get(mix.method(number)) : "",
                    repeated ? Long.valueOf(number) : null,
                    result,
                    body);
        }
    }
}

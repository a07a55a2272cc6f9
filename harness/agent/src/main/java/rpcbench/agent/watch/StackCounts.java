package rpcbench.agent.watch;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.model.watch.Frames;
import rpcbench.model.watch.SampledStack;
import rpcbench.model.watch.SampledStack.Figure;

/** Adds up a profiler's samples by stack, and shortens each stack to the frames that a developer knows. Not thread-safe. */
final class StackCounts {
    private static final Pattern LIBRARY_NAME = Pattern.compile("(org\\.apache\\.|com\\.google\\.|[^.]*\\.)[^.]*");

    private static final Pattern SLEEPS =
            Pattern.compile("java\\.lang\\.(Thread\\.sleep|Object\\.wait).*|.*\\.Unsafe\\.park");

    private static final Pattern POLLS = Pattern.compile("sun\\.nio\\.ch\\.(Net\\.poll|EPoll\\.wait)|.*\\.socketRead0");

    private final Set<List<String>> idle;
    private final Map<Key, Total> totals = new HashMap<>();

    private record Key(Figure figure, List<String> frames) {}

    private record Total(long samples, double amount) {
        Total plus(Total other) {
            return new Total(samples + other.samples, amount + other.amount);
        }
    }

    /** @param withoutLoad the threads while the service had no calls, which shows where its own code waits for work */
    StackCounts(List<DumpedThread> withoutLoad) {
        idle = withoutLoad.stream()
                .filter(thread -> !ThreadActivity.servesCall(thread))
                .map(thread -> shortened(thread.frames()))
                .collect(toSet());
    }

    /** @param frames the innermost first; none for the JVM's own threads, which are left out */
    void add(Figure figure, List<String> frames, long samples, double amount) {
        totals.merge(new Key(figure, frames), new Total(samples, amount), Total::plus);
    }

    /** Adds samples of a thread that was awake. One that has woken, but has had no core yet, still waits. */
    void addIfWaking(List<String> frames, long samples, double micros) {
        if (!frames.isEmpty()
                && (SLEEPS.matcher(frames.get(0)).matches()
                        || POLLS.matcher(frames.get(0)).matches())) {
            add(Figure.WAIT, frames, samples, micros);
        }
    }

    List<SampledStack> stacks() {
        Map<Key, Total> kept = new HashMap<>();
        totals.forEach((key, total) -> {
            List<String> frames = shortened(key.frames);
            if (!frames.isEmpty() && isPartOfCall(key, frames)) {
                kept.merge(new Key(key.figure, frames), total, Total::plus);
            }
        });
        return kept.entrySet().stream()
                .map(each -> new SampledStack(
                        each.getKey().figure, each.getKey().frames, each.getValue().samples, each.getValue().amount))
                .toList();
    }

    /** The CPU time of going to sleep and of waking up is counted as a part of the wait. */
    private boolean isPartOfCall(Key stack, List<String> shortened) {
        return switch (stack.figure) {
            case CPU -> !SLEEPS.matcher(stack.frames.get(0)).matches();
            case ALLOCATION -> true;
            case WAIT -> !idle.contains(shortened) && !ThreadActivity.waitsForWork(stack.frames);
        };
    }

    /** The JDK's frames are kept only at the inner end, where the first of them says what is being done. */
    private static List<String> shortened(List<String> innermostFirst) {
        List<String> frames = innermostFirst.stream()
                .filter(frame -> !Frames.isGenerated(frame))
                .toList();
        int inJdk = (int) frames.stream().takeWhile(Frames::isJdk).count();
        if (inJdk == frames.size()) {
            return frames.stream().limit(1).map(Frames::withoutLambda).toList();
        }
        List<String> kept = new ArrayList<>();
        String previous = "";
        for (int i = frames.size() - 1; i >= Math.max(0, inJdk - 1); i--) {
            String frame = Frames.withoutLambda(frames.get(i));
            if (i < inJdk || !Frames.isJdk(frame)) {
                Matcher library = LIBRARY_NAME.matcher(frame);
                String part = Frames.isLibrary(frame) && library.lookingAt() ? library.group() : frame;
                if (!part.equals(previous)) {
                    kept.add(frame);
                }
                previous = part;
            }
        }
        return List.copyOf(kept);
    }
}

package rpcbench.report.versus;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rpcbench.analysis.versus.CallCosts;
import rpcbench.model.versus.BuildProfiles;
import rpcbench.model.watch.Frames;
import rpcbench.model.watch.SampledStack;
import rpcbench.model.watch.SampledStack.Figure;
import rpcbench.report.Chart;

/** Lays out the new build's stacks as a flame graph, with the old build's cost beside each box. */
final class DifferentialFlameGraph {
    /** Of the whole width. A narrower box could not be seen. */
    private static final double NARROWEST = 0.003;

    private static final int DEEPEST = 40;

    private final Map<String, DifferentialFlameGraph> callees = new TreeMap<>();
    private double old;
    private double next;

    private DifferentialFlameGraph() {}

    static Chart.Flame of(BuildProfiles profiles, Figure figure, String words) {
        DifferentialFlameGraph root = new DifferentialFlameGraph();
        costs(profiles.old(), figure).forEach((frames, cost) -> root.add(frames, cost, 0));
        costs(profiles.next(), figure).forEach((frames, cost) -> root.add(frames, 0, cost));
        List<Chart.Box> boxes = new ArrayList<>();
        if (root.next > 0) {
            root.layOut("all", 0, 0, NARROWEST * root.next, boxes);
        }
        return new Chart.Flame(
                "Differential flame graph of " + words,
                "A box is as wide as a method's cost in the new build, with the methods that it calls below it. Red has grown,"
                        + " and blue has shrunk. Of a library, only the method that was called is shown.",
                figure.unit() + " for each call",
                boxes);
    }

    private static Map<List<String>, Double> costs(List<BuildProfiles.Window> windows, Figure figure) {
        return new CallCosts(
                        windows.stream().filter(window -> window.calls() > 0).toList())
                .only(stack -> stack.figure() == figure)
                .by(SampledStack::frames);
    }

    private void add(List<String> frames, double oldCost, double newCost) {
        old += oldCost;
        next += newCost;
        if (!frames.isEmpty()) {
            callees.computeIfAbsent(frames.get(0), first -> new DifferentialFlameGraph())
                    .add(frames.subList(1, frames.size()), oldCost, newCost);
        }
    }

    private void layOut(String method, int depth, double start, double narrowest, List<Chart.Box> boxes) {
        boxes.add(new Chart.Box(Frames.shortName(method), method, depth, start, old, next));
        double at = start;
        for (Map.Entry<String, DifferentialFlameGraph> callee : callees.entrySet()) {
            if (callee.getValue().next >= narrowest && depth < DEEPEST) {
                callee.getValue().layOut(callee.getKey(), depth + 1, at, narrowest, boxes);
                at += callee.getValue().next;
            }
        }
    }
}

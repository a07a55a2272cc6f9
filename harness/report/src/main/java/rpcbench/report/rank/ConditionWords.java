package rpcbench.report.rank;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.rank.ConditionMap;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.core.settings.Workload;
import rpcbench.model.plan.CellLabels;
import rpcbench.report.Text;

/** The conditions of a map, in plain words. */
final class ConditionWords {
    private final List<Key<?>> keys;

    /** The workload, the payload and the connections are always named. Any other setting is named if the conditions differ in it. */
    ConditionWords(ConditionMap map) {
        List<Settings> cells = map.setups().get(0).entries().stream()
                .map(entry -> entry.cell().settings())
                .toList();
        List<Key<?>> always = List.of(Keys.WORKLOAD, Keys.PAYLOAD, Keys.CONCURRENCY);
        keys = Stream.concat(
                        always.stream(),
                        new CellLabels(cells)
                                .varying().stream()
                                        .filter(key -> !map.keys().contains(key)
                                                && (Rivals.isLoad(key)
                                                        || key.equals(Keys.SERVER)
                                                        || map.isOfProviders())))
                .distinct()
                .toList();
    }

    /** Phrases that can follow "with", such as "a handler that blocks (sleep:5ms)". */
    List<String> phrases(Settings cell) {
        return keys.stream().filter(cell::has).map(key -> phrase(key, cell)).toList();
    }

    String sentence(Settings cell) {
        return Text.allOf(phrases(cell));
    }

    /** Short enough to head a column. */
    String heading(Settings cell) {
        return phrases(cell).stream()
                .map(phrase -> phrase.replaceAll("a handler that | \\(.*\\)| payloads|^a |^the server ", ""))
                .filter(phrase -> !phrase.equals("no round trip"))
                .collect(Collectors.joining(", "));
    }

    private static String phrase(Key<?> key, Settings cell) {
        String value = cell.text(key);
        if (key.equals(Keys.WORKLOAD)) {
            Workload work = cell.get(Keys.WORKLOAD);
            return work.mayBlock() || work.computes()
                    ? "a handler that " + (work.mayBlock() ? "blocks" : "computes") + " (" + value + ")"
                    : "a handler that only echoes";
        } else if (key.equals(Keys.CONCURRENCY)) {
            return Units.plural(cell.get(Keys.CONCURRENCY), cell.viaConsumer() ? "caller" : "connection");
        } else if (key.equals(Keys.RTT)) {
            return cell.get(Keys.RTT).isZero() ? "no round trip" : "a " + value + " round trip";
        }
        return key.equals(Keys.PAYLOAD)
                ? value + " payloads"
                : key.equals(Keys.SERVER) ? "the server " + value : key.name() + "=" + value;
    }
}

package rpcbench.report.rank;

import static java.util.Objects.requireNonNull;
import static rpcbench.report.Table.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.analysis.CellResult;
import rpcbench.analysis.Question;
import rpcbench.analysis.rank.ConditionMap;
import rpcbench.analysis.verdict.Doubt;
import rpcbench.core.Units;
import rpcbench.core.settings.Key;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.plan.CellLabels;
import rpcbench.report.CellSnippets;
import rpcbench.report.Headline;
import rpcbench.report.Table;
import rpcbench.report.Text;

/** What one map says: the choice for a reader who does not know the conditions, each condition's winner, and where that breaks. */
public final class MapAnswer {
    /** A setup that is this many times slower than the best has broken down. */
    private static final double BROKEN = 2;

    private final ConditionMap map;
    private final ConditionWords words;

    /**
     * The choice, as {@code summary.json} has it.
     *
     * @param settings as text that a plan takes
     * @param maxLoss the 95% bound on the worst loss
     * @param asGood the settings of the setups that are tied with it
     */
    record Overall(
            Map<String, String> settings,
            double worstLoss,
            String worstQuestion,
            @Nullable Double maxLoss,
            List<Map<String, String>> asGood) {}

    public MapAnswer(ConditionMap map) {
        this.map = map;
        words = new ConditionWords(map);
    }

    /** The field that it adds to {@code summary.json}; none if every setup failed somewhere. */
    public Map<String, Object> json() {
        return map.choice().map(this::json).orElse(Map.of());
    }

    private Map<String, Object> json(ConditionMap.Setup chosen) {
        return Map.of(
                map.isOfProviders() ? "overall" : "overall_client",
                new Overall(
                        settingsOf(chosen),
                        chosen.worstLoss(),
                        requireNonNull(chosen.worst().condition().recommendation())
                                .question(),
                        map.mostLoss(chosen).orElse(null),
                        map.tiedWith(chosen).stream().map(this::settingsOf).toList()));
    }

    Headline headline() {
        String subject =
                map.keys().contains(Keys.SERVER) ? "server" : map.keys().contains(Keys.CLIENT) ? "client" : "setup";
        String question = "Which " + subject + ", if you do not know which of these conditions you have?";
        Optional<ConditionMap.Setup> choice = map.choice();
        if (choice.isEmpty()) {
            return new Headline(
                    question,
                    "None: each one failed requests, or was not measured, in some condition.",
                    winners().toList(),
                    List.of(table()),
                    Map.of());
        }
        ConditionMap.Setup chosen = choice.get();

        List<String> details = new ArrayList<>(List.of(certainty(chosen), aboutStock(chosen)));
        winners().forEach(details::add);

        return new Headline(
                question,
                (map.mostLoss(chosen).isPresent() ? "Use %s. It was %s." : "The best choice so far is %s. It was %s.")
                        .formatted(name(chosen), atWorst(chosen)),
                details,
                List.of(table()),
                snippets(chosen));
    }

    /** Empty unless the chosen server is our own. */
    public String aboutStock(ConditionMap.Setup chosen) {
        return stockBeside(chosen)
                .map(setup -> "That is rpcbench's own server. The best that a library ships is %s, %s."
                        .formatted(name(setup), atWorst(setup)))
                .orElse("");
    }

    /** The settings to paste, in a new map: those of the choice, and of the best stock server beside it. */
    public Map<String, String> snippets(ConditionMap.Setup chosen) {
        Map<String, String> snippets = CellSnippets.of(chosen.example(), map.keys());
        stockBeside(chosen)
                .ifPresent(setup -> CellSnippets.of(setup.example(), map.keys()).entrySet().stream()
                        .limit(1)
                        .forEach(snippet -> snippets.put(
                                snippet.getKey() + ", to use " + name(setup) + " instead", snippet.getValue())));
        return snippets;
    }

    public String conditionsOf(CellResult cell) {
        return words.sentence(cell.settings());
    }

    /** The best setup whose server a library ships, if the chosen one's is our own. */
    private Optional<ConditionMap.Setup> stockBeside(ConditionMap.Setup chosen) {
        Predicate<ConditionMap.Setup> isStock =
                setup -> setup.example().settings().get(Keys.SERVER).isStock();
        return map.keys().contains(Keys.SERVER) && !isStock.test(chosen) ? map.choiceAmong(isStock) : Optional.empty();
    }

    /** Each setup against each condition. */
    public Table table() {
        List<Table.Column<ConditionMap.Setup>> columns = new ArrayList<>(List.of(text("setup", this::name)));
        for (int index = 0; index < map.conditions().size(); index++) {
            int condition = index;
            Function<ConditionMap.Setup, ConditionMap.Entry> entry =
                    setup -> setup.entries().get(condition);
            columns.add(Table.number(
                            words.heading(
                                    entry.apply(map.setups().get(0)).cell().settings()),
                            entry.andThen(MapAnswer::figure))
                    .shaded(entry.andThen(MapAnswer::shade)));
        }
        return Table.of(
                "Each setup in each condition",
                (map.conditions().stream().anyMatch(Question::byLatency)
                                ? "Calls a second, or at a set rate p99 in milliseconds,"
                                : "Calls a second,")
                        + " and how far that is behind the best of its column.",
                map.setups(),
                columns);
    }

    /** Its server or client, and the settings that tell it from the other setups with the same one. */
    public String name(ConditionMap.Setup setup) {
        Predicate<Key<?>> model = key -> map.keys().contains(key)
                && List.of(Keys.SERVER, Keys.CLIENT, Keys.TARGET).contains(key)
                && (!key.equals(Keys.CLIENT) || !map.keys().contains(Keys.SERVER));
        Settings own = setup.example().settings();
        List<Key<?>> telling = new CellLabels(map.setups().stream()
                        .map(other -> other.example().settings())
                        .filter(other -> other.only(model).equals(own.only(model)))
                        .toList())
                .varying();
        return CellLabels.of(own.only(model.or(telling::contains)), false);
    }

    private String atWorst(ConditionMap.Setup setup) {
        ConditionMap.Entry worst = setup.worst();
        if (map.conditions().size() == 1) {
            return setup.worstLoss() < 0.005 ? "as fast" : behind(worst);
        }
        return setup.worstLoss() < 0.005
                ? "the fastest in "
                        + Text.share(map.conditions().size(), map.conditions().size(), "condition")
                : "at worst " + behind(worst) + ", with "
                        + words.sentence(worst.cell().settings());
    }

    /** The bound on its loss, and who is tied with it. */
    public String certainty(ConditionMap.Setup chosen) {
        List<String> tied = map.tiedWith(chosen).stream()
                .map(setup -> name(setup) + " (" + Units.percent(setup.worstLoss()) + ")")
                .toList();
        return map.mostLoss(chosen)
                        .map(most -> "With 95% confidence, it is "
                                + (most <= 0 ? "never behind" : "at most " + Text.atMost(most) + " behind")
                                + " the best" + (map.conditions().size() > 1 ? " in any of them." : "."))
                        .orElseGet(() -> "How much more it may lose is not known: " + whyNoBound() + ".")
                + (tied.isEmpty() ? "" : " Tied with it, with their loss: " + Text.allOf(tied) + ".");
    }

    private String whyNoBound() {
        return map.conditions().stream()
                .flatMap(condition -> requireNonNull(condition.recommendation()).doubts().stream())
                .map(Doubt::evidence)
                .findFirst()
                .orElse("there were too few rounds");
    }

    /** One sentence for each setup that is the choice in some condition. */
    private Stream<String> winners() {
        return map.setups().stream().flatMap(setup -> {
            List<ConditionMap.Entry> won = setup.entries().stream()
                    .filter(entry ->
                            entry.condition().leader().index() == entry.cell().index())
                    .toList();
            return won.isEmpty() || won.size() == setup.entries().size()
                    ? Stream.empty()
                    : Stream.of(
                            "%s wins with %s. %s".formatted(name(setup), describe(won, setup), whereItBreaks(setup)));
        });
    }

    private String whereItBreaks(ConditionMap.Setup setup) {
        List<ConditionMap.Entry> broken = setup.entries().stream()
                .filter(entry -> BROKEN * entry.share() <= 1)
                .toList();
        return broken.isEmpty()
                ? "Elsewhere it is at worst " + behind(setup.worst()) + "."
                : "Never use it with %s: %s%s."
                        .formatted(
                                describe(broken, setup),
                                broken.size() > 1 && setup.failedInNone() ? "up to " : "",
                                behind(setup.worst()));
    }

    /** By the one thing that these conditions share and the others lack, if there is one, and otherwise each in full. */
    private String describe(List<ConditionMap.Entry> some, ConditionMap.Setup setup) {
        Function<ConditionMap.Entry, List<String>> phrases =
                entry -> words.phrases(entry.cell().settings());
        return phrases.apply(some.get(0)).stream()
                .filter(phrase ->
                        some.stream().allMatch(entry -> phrases.apply(entry).contains(phrase)))
                .filter(phrase -> setup.entries().stream()
                                .filter(entry -> phrases.apply(entry).contains(phrase))
                                .count()
                        == some.size())
                .findFirst()
                .orElseGet(() -> some.stream()
                        .map(entry -> words.sentence(entry.cell().settings()))
                        .collect(Collectors.joining("; or with ")));
    }

    private static String behind(ConditionMap.Entry entry) {
        if (entry.share() == 0) {
            return entry.cell().isMeasured() ? "it failed requests" : "it was not measured";
        }
        return BROKEN * entry.share() <= 1
                ? timesSlower(entry) + " times slower"
                : Units.percent(1 - entry.share()) + " behind";
    }

    private static String timesSlower(ConditionMap.Entry entry) {
        return entry.share() < 0.1
                ? Text.whole(1 / entry.share())
                : String.format(Locale.ROOT, "%.1f", 1 / entry.share());
    }

    private static String figure(ConditionMap.Entry entry) {
        if (entry.share() == 0) {
            return entry.cell().isMeasured() || entry.cell().status() == CellResult.Status.FAILED
                    ? "failed"
                    : "not measured";
        }
        String gap = entry.share() == 1
                ? "best"
                : BROKEN * entry.share() <= 1
                        ? timesSlower(entry) + "x slower"
                        : "-" + Units.percent(1 - entry.share());
        return Units.figure(Text.rankedValue(entry.cell(), entry.condition().byLatency())) + " (" + gap + ")";
    }

    private static Table.Shade shade(ConditionMap.Entry entry) {
        return entry.share() >= 0.95
                ? Table.Shade.BEST
                : entry.share() >= 0.8
                        ? Table.Shade.GOOD
                        : BROKEN * entry.share() > 1 ? Table.Shade.POOR : Table.Shade.BAD;
    }

    private Map<String, String> settingsOf(ConditionMap.Setup setup) {
        Settings all = setup.settings();
        Map<String, String> settings = new LinkedHashMap<>();
        all.keys().stream()
                .filter(key -> key.scope() == (map.isOfProviders() ? Key.Scope.PROVIDER : Key.Scope.CLIENT))
                .forEach(key -> settings.put(key.name(), all.text(key)));
        return settings;
    }
}

package rpcbench.model.tune;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.model.service.CommandTemplate;

/**
 * Puts settings into the command that starts a service. One that has a place goes there. One that the command already gives is
 * changed where it stands, since an argument would beat a system property. Any other becomes an option of the JVM.
 */
public record ServiceSettings(String command, List<TuneGoal.Choice> choices) {
    /** The names of the two settings that are flags of the JVM, unless the user has taken them. */
    public static final String HEAP = "heap";

    public static final String COLLECTOR = "collector";

    private static final String WORD_START = "(?<![^\\s'\"=])";
    private static final String VALUE = "(?<value>'[^']*'|\"[^\"]*\"|[^\\s'\";&|)]+)";
    private static final Pattern HEAP_FLAG = Pattern.compile(WORD_START + "(?<flag>-Xmx|-XX:MaxHeapSize=)" + VALUE);
    private static final Pattern COLLECTOR_FLAG = Pattern.compile(
            WORD_START + "(?<flag>-XX:\\+Use)(?<value>(Serial|Parallel|G1|Z|Shenandoah|ConcMarkSweep)GC)\\b");

    /** The word that starts a JVM, with the variables that are set before it. */
    private static final Pattern JAVA =
            Pattern.compile("(?:^|&&|;)\\s*(?:(?:exec|\\w+=\\S*)\\s+)*(?:[^\\s;&]*/)?java['\"]?(?=\\s)");

    /** It reaches a JVM that a script starts, and unlike JAVA_TOOL_OPTIONS it beats that script's own flags. */
    private static final String VARIABLE = "_JAVA_OPTIONS";

    /** The value of each place, as it is today. */
    public Map<String, String> today() {
        return choices.stream()
                .filter(choice -> hasPlace(choice.name()))
                .collect(Collectors.toMap(
                        TuneGoal.Choice::name, choice -> choice.values().get(0), (first, same) -> first, TreeMap::new));
    }

    public boolean hasPlace(String name) {
        return CommandTemplate.names(command).contains(name);
    }

    /** Whether the user's own choices decide this setting, by its name or through a place. */
    public boolean isChosenByUser(String name) {
        Pattern given = flag(name);
        return isChoice(name)
                || given.matcher(command)
                        .results()
                        .anyMatch(found -> found.group().contains("{{"))
                || (name.equals(COLLECTOR) && command.contains("-XX:+Use{{"))
                || choices.stream()
                        .flatMap(choice -> choice.values().stream())
                        .anyMatch(value -> given.matcher(value).find());
    }

    /** Those of the settings that only a system property carries. */
    public Map<String, String> properties(Map<String, String> settings) {
        Map<String, String> properties = new TreeMap<>(settings);
        properties
                .keySet()
                .removeIf(name -> hasPlace(name)
                        || isJvmFlag(name)
                        || flag(name)
                                .matcher(command)
                                .results()
                                .anyMatch(found -> found.group().startsWith("--")));
        return properties;
    }

    /** The command with these settings, and today's for the other places. The port and the host stay unfilled. */
    public String commandFor(Map<String, String> settings) {
        Map<String, String> all = today();
        all.putAll(settings);
        Map<String, List<String>> values = new HashMap<>();
        List<String> added = new ArrayList<>();
        String text = command;
        for (Map.Entry<String, String> setting : all.entrySet()) {
            String name = setting.getKey();
            String place = "tuned-" + values.size();
            if (hasPlace(name)) {
                values.put(name, List.of(setting.getValue().split("\\s+", -1)));
            } else if (flag(name).matcher(text).find()) {
                values.put(place, List.of(setting.getValue()));
                text = flag(name).matcher(text).replaceAll("${flag}{{" + place + "}}");
            } else {
                added.add(prefix(name) + setting.getValue());
            }
        }
        return CommandTemplate.fill(added.isEmpty() ? text : withOptions(text, added, values), values);
    }

    /** Gives the text a place for the JVM's options, and puts them into the values. */
    private static String withOptions(String text, List<String> options, Map<String, List<String>> values) {
        Optional<MatchResult> java = JAVA.matcher(text).results().reduce((earlier, later) -> later);
        if (java.isPresent()) {
            values.put("tuned-options", options);
            return new StringBuilder(text)
                    .insert(java.get().end(), " {{tuned-options}}")
                    .toString();
        }
        // The JVM splits the variable at spaces, unless they are in quotes.
        values.put(
                "tuned-options",
                options.stream()
                        .map(option -> option.matches("\\S*") ? option : '"' + option + '"')
                        .toList());
        String assignment = "%1$s=\"$%1$s {{tuned-options}}\"".formatted(VARIABLE);
        return text.matches("[^;&|(\\n]*") ? assignment + " " + text : "export " + assignment + "; " + text;
    }

    /** Finds the setting where a command gives it. Spring also takes an argument's name in camel case. */
    private Pattern flag(String name) {
        if (isJvmFlag(name)) {
            return name.equals(HEAP) ? HEAP_FLAG : COLLECTOR_FLAG;
        }
        String relaxed = Stream.of(name.split("-", -1)).map(Pattern::quote).collect(Collectors.joining("-?"));
        return Pattern.compile(
                WORD_START + "(?<flag>(?:-D" + Pattern.quote(name) + "|--(?i:" + relaxed + "))=)" + VALUE);
    }

    private String prefix(String name) {
        return !isJvmFlag(name) ? "-D" + name + "=" : name.equals(HEAP) ? "-Xmx" : "-XX:+Use";
    }

    private boolean isJvmFlag(String name) {
        return (name.equals(HEAP) || name.equals(COLLECTOR)) && !isChoice(name);
    }

    private boolean isChoice(String name) {
        return choices.stream().anyMatch(choice -> choice.name().equals(name));
    }
}

package rpcbench.agent.watch;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rpcbench.model.watch.JvmSettings;

/**
 * Reads back from a running JVM whether some system properties can have an effect. A JVM takes any property in silence, so
 * this also looks for each name among the constants of the classes that it has loaded.
 */
final class JvmSettingsReader {
    private static final Pattern HEAP = Pattern.compile("-XX:MaxHeapSize=(\\d{1,18})");
    private static final Pattern COLLECTOR =
            Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|ConcMarkSweep)GC");
    private static final Pattern NAME = Pattern.compile("[\\w.-]+");

    private JvmSettingsReader() {}

    /** @param wanted the value that each property should have */
    static JvmSettings read(AttachedJvm jvm, Map<String, String> wanted) throws IOException {
        String flags = jvm.command("VM.flags");
        Properties properties = new Properties();
        properties.load(new StringReader(jvm.command("VM.system_properties")));
        return new JvmSettings(
                true,
                overridden(properties, wanted),
                wanted.isEmpty() ? List.of() : unnamed(symbols(jvm), wanted.keySet()),
                first(HEAP, flags).map(Long::valueOf).orElse(null),
                first(COLLECTOR, flags).orElse(null));
    }

    /** Spring lets an argument such as {@code --a.b=1} beat the system property of that name. */
    static List<String> overridden(Properties actual, Map<String, String> wanted) {
        List<String[]> arguments = Stream.of(
                        actual.getProperty("sun.java.command", "").split("\\s+(?=--)"))
                .filter(argument -> argument.startsWith("--") && argument.contains("="))
                .map(argument -> argument.substring(2).split("=", 2))
                .toList();
        return wanted.entrySet().stream()
                .filter(property -> !property.getValue().equals(actual.getProperty(property.getKey()))
                        || arguments.stream()
                                .anyMatch(argument -> relaxed(argument[0]).equals(relaxed(property.getKey()))
                                        && !(argument[1] + " ").startsWith(property.getValue() + " ")))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Empty if the symbols are not known. The JDK's own properties are left out, since its native code reads some. */
    static List<String> unnamed(String symbols, Set<String> names) {
        Set<String> known =
                NAME.matcher(symbols).results().map(MatchResult::group).collect(Collectors.toSet());
        boolean binds = symbols.contains("org/springframework/boot/") || symbols.contains("org/apache/dubbo/");
        Set<String> relaxed =
                binds ? known.stream().map(JvmSettingsReader::relaxed).collect(Collectors.toSet()) : Set.of();
        return names.stream()
                .filter(name -> !known.isEmpty() && !name.matches("(java|jdk|sun)\\..*"))
                .filter(name -> !known.contains(name) && !relaxed.contains(relaxed(name)))
                .filter(name -> IntStream.range(0, name.length())
                        .filter(at -> name.charAt(at) == '.')
                        .noneMatch(dot -> isJoined(name, dot, known) || isBound(name, dot, relaxed)))
                .toList();
    }

    /** Code may join a prefix and a key. */
    private static boolean isJoined(String name, int dot, Set<String> known) {
        return known.contains(name.substring(0, dot + 1)) && known.contains(name.substring(dot + 1));
    }

    /** Spring and Dubbo bind what follows a prefix to the fields and setters of a class. */
    private static boolean isBound(String name, int dot, Set<String> relaxed) {
        return relaxed.contains(relaxed(name.substring(0, dot)))
                && Stream.of(name.substring(dot + 1).split("\\."))
                        .map(JvmSettingsReader::relaxed)
                        .allMatch(part -> relaxed.contains(part) || relaxed.contains("set" + part));
    }

    /** Java 8 cannot list them. */
    private static String symbols(AttachedJvm jvm) throws IOException {
        return jvm.command("help").contains("VM.symboltable") ? jvm.command("VM.symboltable -verbose") : "";
    }

    private static String relaxed(String name) {
        return name.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
    }

    private static Optional<String> first(Pattern pattern, String text) {
        return pattern.matcher(text).results().findFirst().map(found -> found.group(1));
    }
}

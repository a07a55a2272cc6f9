package rpcbench.load.service;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/**
 * A parameter's type as the user wrote it: as in source, as a stack trace or Dubbo's log has it, or as a descriptor. The JDK's
 * common types may go without their package.
 *
 * @param name as {@link Class#getName} gives it, for an array that of its elements
 * @param dimensions 0 unless it is an array
 */
public record JavaTypeName(String name, List<JavaTypeName> arguments, int dimensions) {
    private static final Pattern SOURCE = Pattern.compile(
            "(?s)(?:\\?\\s+\\w+\\s+)?([\\p{L}\\d_$.]*[\\p{L}\\d_$]|\\?)\\s*(?:<(.*)>)?((?:\\s*\\[\\s*]|\\s*\\.{3})*)");
    private static final Pattern DESCRIPTOR = Pattern.compile("(\\[*)(?:L([^;]+);|(?<=\\[)([BCDFIJSZ]))");
    private static final Pattern NESTED = Pattern.compile("(.+?\\.\\p{Lu}[^.]*)((?:\\.\\p{Lu}[^.]*)+)");
    private static final List<String> PACKAGES =
            List.of("java.lang.", "java.util.", "java.math.", "java.time.", "java.sql.", "java.io.");
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class);

    /** Those that a method's {@code types} give. */
    public static List<JavaTypeName> of(Target method) {
        return parseAll(String.join(",", method.all(TargetKey.TYPES)), DubboEncoder.interfaceName(method));
    }

    /** As {@link Class#getTypeName} gives it. */
    String erased() {
        return name + "[]".repeat(dimensions);
    }

    /** A class of the user's may go without its package too. */
    boolean matches(Class<?> type) {
        return type.getTypeName().equals(erased())
                || ("." + type.getTypeName().replace('$', '.'))
                        .endsWith("." + erased().replace('$', '.').replaceFirst("^java\\.\\w+\\.", ""));
    }

    /** With Object in place of each class that the JDK does not have, and String in place of Class. */
    JavaType withoutOwnClasses(TypeFactory types) {
        Class<?> raw = jdkClass(name)
                .<Class<?>>map(found -> found == Class.class ? String.class : found)
                .orElse(Object.class);
        JavaType type = arguments.isEmpty() || arguments.size() != raw.getTypeParameters().length
                ? types.constructType(raw)
                : types.constructParametricType(
                        raw,
                        arguments.stream()
                                .map(each -> each.withoutOwnClasses(types))
                                .toArray(JavaType[]::new));
        for (int i = 0; i < dimensions; i++) {
            type = types.constructArrayType(type);
        }
        return type;
    }

    /** Splits at each comma that is outside all angle brackets. */
    private static List<JavaTypeName> parseAll(String text, String service) {
        List<JavaTypeName> names = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            char next = i < text.length() ? text.charAt(i) : ',';
            depth += next == '<' ? 1 : next == '>' ? -1 : 0;
            if (next == ',' && (depth == 0 || i == text.length())) {
                Optional.of(text.substring(start, i).strip())
                        .filter(one -> !one.isEmpty())
                        .ifPresent(one -> names.add(parse(one, service)));
                start = i + 1;
            }
        }
        return names;
    }

    private static JavaTypeName parse(String typed, String service) {
        Matcher descriptor = DESCRIPTOR.matcher(typed);
        Matcher source = SOURCE.matcher(typed);
        if (descriptor.matches()) {
            String name = PRIMITIVES.stream()
                    .filter(each -> each.descriptorString().equals(descriptor.group(3)))
                    .map(Class::getName)
                    .findFirst()
                    .orElseGet(() -> descriptor.group(2).replace('/', '.'));
            return new JavaTypeName(name, List.of(), descriptor.group(1).length());
        } else if (!source.matches()) {
            throw new BadInputException(
                    "types: " + Words.quote(typed) + " is not a Java type such as long, String[] or List<Long>");
        }
        return new JavaTypeName(
                binaryName(source.group(1), service),
                source.group(2) == null ? List.of() : parseAll(source.group(2), service),
                source.group(3).replace("...", "[").replaceAll("[^\\[]", "").length());
    }

    /** A name with a capital before a dot is an outer class, unless the interface shows that it is a package. */
    private static String binaryName(String written, String service) {
        Matcher nested = NESTED.matcher(written);
        if (nested.matches() && !service.startsWith(nested.group(1) + ".")) {
            return nested.group(1) + nested.group(2).replace('.', '$');
        }
        return PACKAGES.stream()
                .map(each -> each + written)
                .filter(name -> jdkClass(name).isPresent())
                .findFirst()
                .orElse(written);
    }

    private static Optional<Class<?>> jdkClass(String name) {
        try {
            return name.startsWith("java.")
                    ? Optional.of(Class.forName(name, false, ClassLoader.getPlatformClassLoader()))
                    : PRIMITIVES.stream()
                            .filter(each -> each.getName().equals(name))
                            .findFirst();
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }
}

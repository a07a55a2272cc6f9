package rpcbench.load.service;

import com.google.protobuf.MessageLite;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.lang3.ClassUtils;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.load.protocol.ObjectJson;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** A user's Dubbo interface, loaded from the jars that its consumers use. */
public final class ApiJar {
    /** The JDK's plain values and collections, and the classes in which Hessian sends some of them. */
    private static final Pattern VALUE_CLASS = Pattern.compile(
            "java\\.(lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Object)|math\\.Big\\w+"
                    + "|time\\.\\w+|sql\\.(Date|Time|Timestamp)|util\\.(Date|UUID|Locale|Currency|(Array|Linked)List"
                    + "|(Hash|LinkedHash|Tree)(Map|Set)))"
                    + "|com\\.alibaba\\.com\\.caucho\\.hessian\\.io\\.[\\w.]+Handle");

    private final TypeFactory types = TypeFactory.createDefaultInstance();
    private final List<Path> jars;
    private final ClassLoader loader;
    private final Class<?> service;
    private final Map<JavaType, Map<String, JavaType>> fields = new ConcurrentHashMap<>();
    private final Map<Class<?>, List<Class<?>>> implementations = new ConcurrentHashMap<>();

    /** A method with its type variables filled in. The reply of one that returns a future is that future's value. */
    public record Signature(Method method, List<JavaType> parameters, JavaType reply) {}

    public ApiJar(List<Path> jars, String name) {
        this(jars, loaderOf(jars), name);
    }

    private ApiJar(List<Path> jars, ClassLoader loader, String name) {
        this.jars = jars;
        this.loader = loader;
        try {
            service = Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new BadInputException("no api-jar holds " + Words.quote(name)
                    + "; give its full name, and the jar that consumers depend on, not the application's own");
        }
        if (!service.isInterface()) {
            throw new BadInputException(name + " is a class; give the interface that it implements");
        }
    }

    /** One for each public interface in the jars that can be loaded. */
    public static List<ApiJar> interfaces(List<Path> jars) {
        ClassLoader loader = loaderOf(jars);
        return classNames(jars).stream()
                .filter(name -> find(loader, name)
                        .filter(type ->
                                type.isInterface() && !type.isAnnotation() && Modifier.isPublic(type.getModifiers()))
                        .isPresent())
                .map(name -> new ApiJar(jars, loader, name))
                .toList();
    }

    public Class<?> service() {
        return service;
    }

    /** All that a consumer can call. */
    public List<Method> methods() {
        return Arrays.stream(service.getMethods())
                .filter(method -> !Modifier.isStatic(method.getModifiers()) && !method.isBridge())
                .toList();
    }

    /** Finds a method. The parameter types are needed only to choose among overloads. */
    public Signature method(String name, int arguments, List<JavaTypeName> typeNames) {
        List<Method> all = methods();
        List<Method> named =
                all.stream().filter(method -> method.getName().equals(name)).toList();
        if (named.isEmpty()) {
            throw new BadInputException("method "
                    + Words.unknown(
                            name,
                            all.stream()
                                    .map(Method::getName)
                                    .distinct()
                                    .sorted()
                                    .toList()));
        }
        List<Method> fitting = named.stream()
                .filter(method -> method.getParameterCount() == arguments)
                .filter(method -> typeNames.isEmpty()
                        || (typeNames.size() == arguments
                                && IntStream.range(0, arguments)
                                        .allMatch(index ->
                                                typeNames.get(index).matches(method.getParameterTypes()[index]))))
                .toList();
        List<String> written = typeNames.stream().map(JavaTypeName::erased).toList();
        if (fitting.stream().map(ApiJar::parameterNames).anyMatch(written::equals)) {
            fitting = fitting.stream()
                    .filter(method -> parameterNames(method).equals(written))
                    .toList();
        }
        if (fitting.stream().map(ApiJar::parameterNames).distinct().count() != 1) {
            throw new BadInputException((fitting.isEmpty()
                            ? "expected an array with one value for each parameter of "
                            : "give types, to choose one of ")
                    + named.stream()
                            .map(method -> name + "(" + String.join(",", parameterNames(method)) + ")")
                            .sorted()
                            .collect(Collectors.joining(" or ")));
        }
        return signature(fitting.get(0));
    }

    ClassLoader loader() {
        return loader;
    }

    /** Takes the name of a nested class with a dot or with a dollar sign. It runs none of the class's code. */
    Optional<Class<?>> find(String name) {
        return find(loader, name);
    }

    private static Optional<Class<?>> find(ClassLoader loader, String name) {
        try {
            return Optional.of(ClassUtils.getClass(loader, name, false));
        } catch (UnsupportedClassVersionError e) {
            throw new BadInputException("the api-jar is for a newer Java than this one; set JAVA_HOME to that Java");
        } catch (ClassNotFoundException | LinkageError e) {
            return Optional.empty();
        }
    }

    /** The classes in the jars that can stand for an interface or an abstract class. */
    public List<Class<?>> implementations(Class<?> parent) {
        return implementations.computeIfAbsent(
                parent,
                unseen -> classNames(jars).stream()
                        .flatMap(name -> find(name).stream())
                        .filter(type -> parent.isAssignableFrom(type)
                                && !Modifier.isAbstract(type.getModifiers())
                                && !type.isAnonymousClass())
                        .toList());
    }

    /** Those that Dubbo sends, by name, with those of its superclasses. */
    public Map<String, JavaType> fields(JavaType type) {
        return fields.computeIfAbsent(type, unseen -> {
            Map<String, JavaType> all = new LinkedHashMap<>();
            for (JavaType level = type;
                    level != null && !ObjectJson.isOfJdk(level.getRawClass());
                    level = level.getSuperClass()) {
                for (Field field : level.getRawClass().getDeclaredFields()) {
                    if (ObjectJson.isSent(field)) {
                        all.putIfAbsent(
                                field.getName(), types.resolveMemberType(field.getGenericType(), level.getBindings()));
                    }
                }
            }
            return all;
        });
    }

    /** In the order of their names. */
    public static List<String> classNames(List<Path> jars) {
        Set<String> names = new TreeSet<>();
        for (Path jar : jars) {
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                zip.stream()
                        .map(ZipEntry::getName)
                        .filter(name -> name.matches("[^-]+\\.class"))
                        .forEach(name ->
                                names.add(name.replaceFirst("\\.class$", "").replace('/', '.')));
            } catch (IOException e) {
                throw new BadInputException(jar + ": this is not a jar");
            }
        }
        return List.copyOf(names);
    }

    /**
     * Loads only plain values, the classes that the method declares, down to the types of their fields, and the API's other
     * data classes, which a raw type may hold. So a server cannot run a library's code here by naming a class in a reply.
     */
    public ClassLoader declaredBy(Signature signature) {
        Set<JavaType> seen = new HashSet<>();
        Stream.concat(signature.parameters().stream(), Stream.of(signature.reply()))
                .forEach(type -> collect(type, seen, new HashSet<>()));
        Set<String> declared =
                seen.stream().map(type -> type.getRawClass().getName()).collect(Collectors.toSet());
        return valuesAnd(
                service.getClassLoader(),
                name -> declared.contains(name) || isDataClass(name),
                signature.method().getName());
    }

    /** Loads only plain values. */
    public static ClassLoader valueClasses() {
        return valuesAnd(ApiJar.class.getClassLoader(), name -> false, "any API jar");
    }

    private static ClassLoader valuesAnd(ClassLoader parent, Predicate<String> declared, String declarer) {
        return new ClassLoader(parent) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (VALUE_CLASS.matcher(name).matches() || declared.test(name)) {
                    return super.loadClass(name, resolve);
                }
                throw new ClassNotFoundException(name + " is not declared by " + declarer);
            }
        };
    }

    /** One that can be serialised, and whose package starts with the same two names as that of the interface. */
    private boolean isDataClass(String name) {
        String owner = Arrays.stream(service.getPackageName().split("\\.", -1))
                .limit(2)
                .collect(Collectors.joining("."));
        return name.startsWith(owner + ".")
                && find(name)
                        .filter(type -> Serializable.class.isAssignableFrom(type)
                                && Objects.equals(type.getClassLoader(), service.getClassLoader()))
                        .isPresent();
    }

    public Signature signature(Method method) {
        var bindings = types.constructType(service)
                .findSuperType(method.getDeclaringClass())
                .getBindings();
        List<JavaType> parameters = Arrays.stream(method.getGenericParameterTypes())
                .map(type -> types.resolveMemberType(type, bindings))
                .toList();
        for (JavaType parameter : parameters) {
            if (parameter.getRawClass().getSimpleName().equals("StreamObserver")) {
                throw new BadInputException(method.getName() + " streams, and only unary calls are supported");
            } else if (parameter.isTypeOrSubTypeOf(MessageLite.class)) {
                throw new BadInputException(method.getName() + " takes a protobuf message; call it with a grpc:// URL");
            }
        }
        JavaType returned = types.resolveMemberType(method.getGenericReturnType(), bindings);
        return new Signature(
                method,
                parameters,
                returned.hasRawClass(CompletableFuture.class) ? returned.containedTypeOrUnknown(0) : returned);
    }

    /** The fields of a class are walked once, whatever its type arguments, since those are collected by themselves. */
    private void collect(JavaType type, Set<JavaType> seen, Set<Class<?>> walked) {
        if (!seen.add(type)) {
            return;
        }
        Stream.concat(type.getBindings().getTypeParameters().stream(), Stream.ofNullable(type.getContentType()))
                .forEach(part -> collect(part, seen, walked));
        if (walked.add(type.getRawClass()) && !ObjectJson.isOfJdk(type.getRawClass())) {
            fields(type).values().forEach(field -> collect(field, seen, walked));
            Stream.ofNullable(type.getSuperClass()).forEach(parent -> collect(parent, seen, walked));
        }
    }

    private static List<String> parameterNames(Method method) {
        return Arrays.stream(method.getParameterTypes()).map(Class::getTypeName).toList();
    }

    private static ClassLoader loaderOf(List<Path> jars) {
        return new URLClassLoader(jars.stream().map(ApiJar::url).toArray(URL[]::new), ApiJar.class.getClassLoader());
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}

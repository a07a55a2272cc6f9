package rpcbench.load.service;

import com.google.protobuf.MessageLite;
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
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** A user's Dubbo interface, loaded from the jars that its consumers use. */
final class ApiJar {
    /** The JDK's plain values and collections, and the classes in which Hessian sends some of them. */
    private static final Pattern VALUE_CLASS = Pattern.compile(
            "java\\.(lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Object)|math\\.Big\\w+"
                    + "|time\\.\\w+|sql\\.(Date|Time|Timestamp)|util\\.(Date|UUID|Locale|Currency|(Array|Linked)List"
                    + "|(Hash|LinkedHash|Tree)(Map|Set)))"
                    + "|com\\.alibaba\\.com\\.caucho\\.hessian\\.io\\.[\\w.]+Handle");

    private final TypeFactory types = TypeFactory.createDefaultInstance();
    private final Class<?> service;

    /** A method with its type variables filled in. The reply of one that returns a future is that future's value. */
    record Signature(Method method, List<JavaType> parameters, JavaType reply) {}

    ApiJar(List<Path> jars, String name) {
        ClassLoader loader =
                new URLClassLoader(jars.stream().map(ApiJar::url).toArray(URL[]::new), ApiJar.class.getClassLoader());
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

    /** @param typeNames the parameter types, which are needed only to choose among overloads */
    Signature method(String name, int arguments, List<String> typeNames) {
        List<Method> all = Arrays.stream(service.getMethods())
                .filter(method -> !Modifier.isStatic(method.getModifiers()) && !method.isBridge())
                .toList();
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
                .filter(method -> typeNames.isEmpty() || typeNames.equals(parameterNames(method)))
                .toList();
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

    /**
     * Loads only plain values and the classes that the method declares, down to the types of their fields. So a server
     * cannot choose which code runs here by naming a class in a reply.
     */
    ClassLoader declaredBy(Signature signature) {
        Set<JavaType> seen = new HashSet<>();
        Stream.concat(signature.parameters().stream(), Stream.of(signature.reply()))
                .forEach(type -> collect(type, seen, new HashSet<>()));
        Set<String> declared =
                seen.stream().map(type -> type.getRawClass().getName()).collect(Collectors.toSet());
        return new ClassLoader(service.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (declared.contains(name) || VALUE_CLASS.matcher(name).matches()) {
                    return super.loadClass(name, resolve);
                }
                throw new ClassNotFoundException(
                        name + " is not declared by " + signature.method().getName());
            }
        };
    }

    private Signature signature(Method method) {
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
        if (walked.add(type.getRawClass()) && !type.getRawClass().getName().startsWith("java.")) {
            for (Field field : type.getRawClass().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !Modifier.isTransient(field.getModifiers())) {
                    collect(types.resolveMemberType(field.getGenericType(), type.getBindings()), seen, walked);
                }
            }
            Stream.ofNullable(type.getSuperClass()).forEach(parent -> collect(parent, seen, walked));
        }
    }

    private static List<String> parameterNames(Method method) {
        return Arrays.stream(method.getParameterTypes()).map(Class::getTypeName).toList();
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}

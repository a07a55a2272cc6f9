package rpcbench.wire;

import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;

/**
 * A service that the Thrift compiler generated, in a user's jar. libthrift itself is always this program's.
 *
 * @param type the class that holds {@code Iface} and {@code Processor}
 */
public record UserService(Class<?> type) {
    public static UserService load(Path jar, String name) {
        if (!Files.isRegularFile(jar)) {
            throw new BadInputException("jar " + jar + ": no such file");
        }
        try {
            ClassLoader loader =
                    new URLClassLoader(new URL[] {jar.toUri().toURL()}, UserService.class.getClassLoader());
            UserService service = new UserService(find(loader, name));
            var unused = service.nested("Iface");
            return service;
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Class<?> nested(String name) {
        return find(type.getClassLoader(), type.getName() + "$" + name);
    }

    /** The handler's class, checked but not yet run. */
    public Class<?> handler(String name) {
        Class<?> handler = find(type.getClassLoader(), name);
        if (!nested("Iface").isAssignableFrom(handler)) {
            throw new BadInputException(name + " does not implement " + type.getName() + ".Iface");
        }
        if (Arrays.stream(handler.getConstructors()).noneMatch(constructor -> constructor.getParameterCount() == 0)) {
            throw new BadInputException(name + " needs a public constructor with no arguments");
        }
        return handler;
    }

    private static Class<?> find(ClassLoader loader, String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new BadInputException(
                    "the jar has no class " + Words.quote(name) + "; give its full name, with the package");
        } catch (LinkageError e) {
            throw new BadInputException(
                    name + " cannot be loaded: " + e + "; the jar must hold what it needs, but for libthrift");
        }
    }
}

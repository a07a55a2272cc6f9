package rpcbench.runner.hosts;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.file.TextFile;

/**
 * Where this copy of the product is, as the launcher says.
 *
 * @param home holds the bundled plans and JVM profiles
 */
public record Installation(Path home, Path lib) {
    public static Installation current() {
        String home = System.getProperty("rpcbench.home");
        if (home == null) {
            throw new BadInputException("start rpcbench through its launcher script");
        }
        return new Installation(Path.of(home), Path.of(System.getProperty("rpcbench.lib")));
    }

    /** A file, or else the name of a bundled plan. */
    public Path plan(String typed) {
        if (Files.isRegularFile(Path.of(typed)) || typed.matches(".*[./].*")) {
            return Path.of(typed);
        }
        return bundled("plan", home.resolve("bench-scripts/plans"), ".yaml", typed);
    }

    /** The text of a JVM profile: a file, looked for beside the plan and then here, or else a bundled profile. */
    public String profile(String typed, Path plan) {
        Path file = Stream.of(plan.resolveSibling(typed), Path.of(typed))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseGet(() -> bundled("JVM profile", home.resolve("jvm-profiles"), "", typed));
        return TextFile.read(file, 64 << 10);
    }

    /** A program's jar, then those that its manifest names. */
    public List<Path> classPath(String program) {
        Path main = lib.resolve("rpcbench-" + program + ".jar");
        try (JarFile jar = new JarFile(main.toFile())) {
            String names = jar.getManifest().getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            return Stream.concat(
                            Stream.of(main), Arrays.stream(names.split(" ")).map(lib::resolve))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The versions of the libraries that are measured. */
    public Map<String, String> libraries() {
        Map<String, String> versions = new TreeMap<>();
        for (String name : List.of(
                "rpcbench-cli",
                "libthrift",
                "dubbo",
                "netty-transport",
                "commons-pool2",
                "spring-boot",
                "tomcat-embed-core")) {
            try (JarFile jar = new JarFile(lib.resolve(name + ".jar").toFile())) {
                Attributes manifest = jar.getManifest().getMainAttributes();
                String version = Stream.of("Implementation-Version", "Bundle-Version")
                        .map(manifest::getValue)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse("unknown");
                versions.put(name.replaceFirst("-(cli|transport|embed-core)$", ""), version);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return versions;
    }

    /** In a checkout the launcher knows the commit; an archive has the one that it was built from. */
    public String commit() {
        Properties built = new Properties();
        try (InputStream in = Installation.class.getResourceAsStream("/git.properties")) {
            if (in != null) {
                built.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String live = System.getProperty("rpcbench.commit", "");
        return live.isEmpty() ? built.getProperty("git.commit.id.describe", "unknown") : live;
    }

    private static Path bundled(String what, Path folder, String ending, String typed) {
        try (Stream<Path> files = Files.list(folder)) {
            List<String> names = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(ending))
                    .map(name -> name.substring(0, name.length() - ending.length()))
                    .sorted()
                    .toList();
            return folder.resolve((names.contains(typed) ? typed : Words.choose(typed, names)) + ending);
        } catch (BadInputException e) {
            throw e.at("there is no such file, and the " + what + " ");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package rpcbench.model.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;
import rpcbench.model.file.TextFile;
import rpcbench.model.file.WholeFile;
import rpcbench.process.control.PeerException;

/** The files that targets name. The harness reads each from disk once, and hands them to hosts that do not have them. */
public final class TargetFiles {
    public static final int MAX_CSV_BYTES = 128 << 20;

    private static final String ENVIRONMENT = "env:";
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_JAR_BYTES = 64 << 20;

    private final Map<String, byte[]> files;
    private final boolean disk;

    private TargetFiles(Map<String, byte[]> files, boolean disk) {
        this.files = new ConcurrentHashMap<>(files);
        this.disk = disk;
    }

    public static TargetFiles onDisk() {
        return new TargetFiles(Map.of(), true);
    }

    public static TargetFiles of(Map<String, byte[]> files) {
        return new TargetFiles(files, false);
    }

    public boolean exists(String path) {
        return files.containsKey(path) || (disk && Files.isRegularFile(Path.of(path)));
    }

    public byte[] bytes(String path) {
        return bytes(path, path.endsWith(".jar") ? MAX_JAR_BYTES : MAX_BYTES);
    }

    public byte[] bytes(String path, int maxBytes) {
        return files.computeIfAbsent(path, unread -> {
            if (!disk) {
                throw new PeerException("the harness did not send " + path);
            }
            return TextFile.bytes(Path.of(path), maxBytes);
        });
    }

    /** A variable of the environment in which rpcbench was started. It goes to other hosts as a file does. */
    public String environment(String name) {
        return new String(
                files.computeIfAbsent(ENVIRONMENT + name, unread -> {
                    String value = disk ? System.getenv(name) : null;
                    if (value == null || value.isEmpty()) {
                        throw new BadInputException("the environment variable " + Words.quote(name)
                                + " is not set, or is empty; export it first");
                    }
                    return value.replaceFirst("[\\r\\n]+$", "").getBytes(UTF_8);
                }),
                UTF_8);
    }

    /** Whether an entry of {@link #read} is an environment variable, and not a file. */
    public static boolean isEnvironment(String path) {
        return path.startsWith(ENVIRONMENT);
    }

    public String text(String path) {
        return TextFile.decode(path, bytes(path));
    }

    /** The file as one that this host has: where it is, or else a copy in the folder. */
    public Path onThisHost(String path, Path folder) {
        byte[] bytes = bytes(path);
        Path copy = disk ? Path.of(path) : folder.resolve(digest(bytes) + ".jar");
        synchronized (this) {
            if (!Files.exists(copy)) {
                WholeFile.write(copy, bytes);
            }
        }
        return copy;
    }

    /** All that have been read so far. */
    public Map<String, byte[]> read() {
        return new TreeMap<>(files);
    }

    public static String digest(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every Java has SHA-256", e);
        }
    }
}

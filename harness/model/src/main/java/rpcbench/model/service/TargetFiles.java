package rpcbench.model.service;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import rpcbench.model.file.TextFile;
import rpcbench.model.file.WholeFile;
import rpcbench.wire.control.PeerException;

/** The files that targets name. The harness reads each from disk once, and hands them to hosts that do not have them. */
public final class TargetFiles {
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
        return files.computeIfAbsent(path, unread -> {
            if (!disk) {
                throw new PeerException("the harness did not send " + path);
            }
            return TextFile.bytes(Path.of(path), path.endsWith(".jar") ? MAX_JAR_BYTES : MAX_BYTES);
        });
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

package rpcbench.model.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import rpcbench.core.FailureKind;

/** Writes a file so that it appears whole or not at all. */
public final class WholeFile {
    private WholeFile() {}

    public static void write(Path target, byte[] bytes) {
        Path partial = target.resolveSibling(target.getFileName() + ".partial");
        try {
            Files.createDirectories(target.toAbsolutePath().getParent());

            Files.write(
                    partial,
                    bytes,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.DSYNC);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            partial.toFile().delete();
            throw new UncheckedIOException(
                    new IOException("cannot write " + target + ": " + FailureKind.describe(e), e));
        }
    }
}

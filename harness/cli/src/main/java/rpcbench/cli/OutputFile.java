package rpcbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import rpcbench.model.RunFolder;

/** A file that a flag names. It is proved writable when it is named, before any time is spent. */
record OutputFile(Path path) {
    /** For picocli. */
    static OutputFile parse(String typed) {
        Path file = Path.of(typed);
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new CommandLine.TypeConversionException("there is no writable folder " + folder);
        } else if (Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new CommandLine.TypeConversionException(file + " is not a regular file");
        }
        return new OutputFile(file);
    }

    /** Does nothing if the flag was not given. */
    static void write(@Nullable OutputFile file, Supplier<String> text) {
        if (file != null) {
            RunFolder.writeAtomically(file.path, text.get().getBytes(UTF_8));
        }
    }
}

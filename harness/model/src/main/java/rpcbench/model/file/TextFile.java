package rpcbench.model.file;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;

/** A user's file: UTF-8, or with a byte order mark UTF-16, and with any line ends. */
public final class TextFile {
    private TextFile() {}

    public static String read(Path file, int maxBytes) {
        return decode(file.toString(), bytes(file, maxBytes));
    }

    public static byte[] bytes(Path file, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            // A pipe has no size, and is read up to the limit.
            long size = Files.size(file);
            byte[] bytes =
                    size > maxBytes ? new byte[0] : size > 0 ? Files.readAllBytes(file) : in.readNBytes(maxBytes + 1);
            if (Math.max(size, bytes.length) > maxBytes) {
                throw new BadInputException(file + ": the file is past the limit of " + Units.formatSize(maxBytes));
            }
            return bytes;
        } catch (OutOfMemoryError e) {
            throw tooLargeForHeap(file.toString());
        } catch (IOException e) {
            throw new BadInputException(
                    file + ": cannot be read: " + (e instanceof NoSuchFileException ? "no such file" : e.getMessage()));
        }
    }

    /** Keeps the line ends as they are. It throws {@link java.nio.charset.CharacterCodingException} on what is not text. */
    public static Reader reader(byte[] bytes) {
        return new YamlUnicodeReader(new ByteArrayInputStream(bytes));
    }

    /** For a log, which may end inside a character. What is not text becomes the replacement character. */
    public static BufferedReader lenientReader(InputStream bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new BufferedReader(
                new InputStreamReader(in, Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8")));
    }

    /** Every line of the result ends with a line feed. */
    public static String decode(String name, byte[] bytes) {
        return text(name, bytes).lines().collect(Collectors.joining("\n", "", "\n"));
    }

    /** With its line ends as they are. */
    public static String text(String name, byte[] bytes) {
        try {
            StringWriter text = new StringWriter();
            reader(bytes).transferTo(text);
            return text.toString();
        } catch (IOException e) {
            throw new BadInputException(name + ": this is not text in UTF-8 or UTF-16; save it as UTF-8");
        }
    }

    /** The refusal of a file that is within its limit, but too large for this process. */
    public static BadInputException tooLargeForHeap(String name) {
        return new BadInputException(
                "%s: there is not enough memory for it in a heap of %d MB; use a smaller file, or give rpcbench more memory, as with JAVA_OPTS=-Xmx2g"
                        .formatted(name, Runtime.getRuntime().maxMemory() >> 20));
    }
}

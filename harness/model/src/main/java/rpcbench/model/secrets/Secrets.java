package rpcbench.model.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.Base64;
import java.util.function.Consumer;

/**
 * The secrets that this process knows. Everything that it prints passes through them once {@link #guard} has run, and so
 * does every file that {@code WholeFile} writes.
 */
public final class Secrets {
    public static final String MASK = "REDACTED";
    public static final Scrubber SCRUBBER = new Scrubber();
    public static final SecretVariables VARIABLES = new SecretVariables(SCRUBBER, System.getenv());

    /** Starts a line with which an agent tells its harness of a value that only the agent knows. */
    private static final String SHARED = "@rpcbench-secret ";

    private static volatile Consumer<String> toHarness = line -> {};

    private Secrets() {}

    /** Learns the credentials in the arguments and the environment, and scrubs the standard streams from now on. */
    public static void guard(String... arguments) {
        learnEnvironment();
        SCRUBBER.learnNamed(String.join(" ", arguments));
        System.setOut(scrubbed(System.out));
        System.setErr(scrubbed(System.err));
    }

    /** The same for an agent, whose standard error goes to its harness. */
    public static void guardAgent() {
        toHarness = System.err::println;
        guard();
    }

    /** For what a service or a library says. */
    public static String scrubLog(String text) {
        return SCRUBBER.scrubLog(text);
    }

    /** Learns a value that a login gave. The harness learns it too, since a service on another host may log it. */
    public static void learnCaptured(String name, String value) {
        SCRUBBER.learn(name, value);
        toHarness.accept(SHARED + Base64.getEncoder().encodeToString((name + "=" + value).getBytes(UTF_8)));
    }

    /** Learns the value that this line of an agent's output tells of. False if it is any other line. */
    public static boolean learnFromAgent(String line) {
        if (!line.startsWith(SHARED)) {
            return false;
        }
        String[] pair =
                new String(Base64.getMimeDecoder().decode(line.substring(SHARED.length())), UTF_8).split("=", 2);
        SCRUBBER.learn(pair[0], pair[1]);
        return true;
    }

    /** A started service inherits the environment, and may log it. */
    private static void learnEnvironment() {
        System.getenv().forEach((name, value) -> {
            if (CredentialNames.isCredential(name, value)) {
                SCRUBBER.learnCredential(name, value.strip());
            }
            SCRUBBER.learnNamed(value);
        });
    }

    private static PrintStream scrubbed(PrintStream stream) {
        ScrubbedLines lines = new ScrubbedLines(stream, SCRUBBER);
        Runtime.getRuntime().addShutdownHook(new Thread(lines::passOn));
        return new PrintStream(lines, false, UTF_8);
    }
}

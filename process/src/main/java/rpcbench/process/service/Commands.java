package rpcbench.process.service;

import java.io.IOException;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import rpcbench.core.BadInputException;
import rpcbench.core.settings.Syntax;
import rpcbench.process.control.PeerException;

/** The error handling and exit codes that every command shares. */
public final class Commands {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int BAD_INPUT = 2;

    private Commands() {}

    public static int execute(CommandLine command, String... arguments) {
        return command.setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setParameterExceptionHandler((error, given) -> {
                    CommandLine failed = error.getCommandLine();
                    failed.getErr().println("error: " + error.getMessage());
                    CommandLine.UnmatchedArgumentException.printSuggestions(error, failed.getErr());
                    failed.getErr().println("See: " + failed.getCommandSpec().qualifiedName() + " --help");
                    return BAD_INPUT;
                })
                .setExecutionExceptionHandler((error, failed, parsed) -> {
                    Throwable cause = error instanceof UncheckedIOException unchecked ? unchecked.getCause() : error;
                    if (!(cause instanceof BadInputException
                            || cause instanceof PeerException
                            || cause instanceof IOException)) {
                        throw error;
                    }
                    failed.getErr()
                            .println("error: "
                                    + (cause.getClass() == IOException.class
                                            ? cause.getMessage()
                                            : PeerException.explain(cause)));
                    return cause instanceof BadInputException ? BAD_INPUT : FAILED;
                })
                .execute(arguments);
    }

    /** Parses a flag's value, naming the flag if it is refused. */
    public static <T> T flag(String name, Syntax<T> syntax, String typed) {
        try {
            return syntax.parse(typed);
        } catch (BadInputException e) {
            throw e.at(name + " ");
        }
    }
}

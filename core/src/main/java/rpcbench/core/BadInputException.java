package rpcbench.core;

import java.util.Collection;

/** Something that the user gave cannot be used. The message is complete: show it without a stack trace, and exit 2. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadInputException(String message) {
        super(message);
    }

    /** Reports all the problems together, one a line. */
    public static void throwIfAny(Collection<String> problems) {
        if (!problems.isEmpty()) {
            throw new BadInputException(String.join("\n", problems));
        }
    }

    /** The same problem, with where it was found in front. */
    public BadInputException at(String place) {
        return new BadInputException(place + getMessage());
    }
}

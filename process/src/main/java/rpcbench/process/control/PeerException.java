package rpcbench.process.control;

import rpcbench.core.BadInputException;

/** Another process failed, hung or went away. The message is complete: show it without a stack trace. */
public final class PeerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public PeerException(String message) {
        super(message);
    }

    /** An error as a user should read it: only an unexpected one keeps its class name. */
    public static String explain(Throwable error) {
        boolean complete = error instanceof PeerException || error instanceof BadInputException;
        return complete ? String.valueOf(error.getMessage()) : error.toString();
    }
}

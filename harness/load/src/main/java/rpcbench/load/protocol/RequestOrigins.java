package rpcbench.load.protocol;

/** Relates a failed request to the user's data. It is asked only for the few failures that are kept as samples. */
public interface RequestOrigins {
    /** Takes that request's CSV cells and credentials out of a message. */
    String hideValues(String message, long number);

    /** A remark such as {@code ids.jsonl:7}, or an empty text if all requests are alike. */
    String describe(int request, long number);
}

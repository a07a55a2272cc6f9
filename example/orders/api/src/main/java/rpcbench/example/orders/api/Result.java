package rpcbench.example.orders.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The answer to a call. A call that the business refuses is still a normal reply to Dubbo. */
@SuppressWarnings("serial")
public class Result<T> implements Serializable {
    public static final int NOT_FOUND = 1001;
    public static final int INVALID = 1002;
    public static final int OUT_OF_STOCK = 2001;
    public static final int DUPLICATE = 2002;

    public boolean success;
    public int code;
    public String message = "ok";
    public @Nullable T data;

    public static <T> Result<T> of(T data) {
        Result<T> result = new Result<>();
        result.success = true;
        result.data = data;
        return result;
    }

    public static <T> Result<T> failure(int code, String message) {
        Result<T> result = new Result<>();
        result.code = code;
        result.message = message;
        return result;
    }
}

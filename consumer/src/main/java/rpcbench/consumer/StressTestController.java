package rpcbench.consumer;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import rpcbench.client.CallFailure;
import rpcbench.core.BadInputException;
import rpcbench.core.FailureKind;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Syntax;

/** Answers {@code true} after a correct echo. */
@RestController
final class StressTestController {
    private static final byte[] TRUE = "true".getBytes(US_ASCII);
    private static final Syntax<Integer> SIZE = Keys.PAYLOAD.syntax();

    private final Upstream upstream;

    /** A bounded cache of the sizes that were asked for, so that a request parses nothing. */
    private final Map<String, Integer> sizes = new ConcurrentHashMap<>();

    StressTestController(Upstream upstream) {
        this.upstream = upstream;
    }

    /** Fails with 502 or 504, since Tomcat closes the connection after a 500 or a 503. */
    @GetMapping("/consumer/stressTest/string{size}")
    void echo(@PathVariable String size, HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            upstream.echo(bytes(size), request.getQueryString());
            reply(response, HttpServletResponse.SC_OK, TRUE);
        } catch (CallFailure failure) {
            response.setHeader(FailureKind.HEADER, failure.kind().toString());
            int status = failure.kind().isTimeout()
                    ? HttpServletResponse.SC_GATEWAY_TIMEOUT
                    : HttpServletResponse.SC_BAD_GATEWAY;
            reply(response, status, (failure.kind() + "\n").getBytes(US_ASCII));
        } catch (BadInputException e) {
            reply(response, HttpServletResponse.SC_BAD_REQUEST, ("payload " + e.getMessage() + "\n").getBytes(UTF_8));
        }
    }

    private int bytes(String size) {
        Integer known = sizes.get(size);
        if (known != null) {
            return known;
        }
        int bytes = SIZE.parse(size);
        if (sizes.size() < 1000) {
            sizes.put(size, bytes);
        }
        return bytes;
    }

    /** Without a length, Tomcat closes the connection of an HTTP/1.0 client such as ab. */
    private static void reply(HttpServletResponse response, int status, byte[] body) throws IOException {
        response.setStatus(status);
        response.setContentType("text/plain");
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}

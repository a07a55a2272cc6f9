package rpcbench.model.service;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;
import rpcbench.core.Words;

/** A server that a started service calls. Its command has the address as <code>{{name}}</code>. */
public record Dependency(String name, String host, int port) {
    private static final Pattern FORM =
            Pattern.compile("([A-Za-z][\\w-]*)\\s*=\\s*(?:([\\w.-]+)|\\[([\\da-fA-F:.]+)]):(\\d{1,5})");

    public static Dependency parse(String typed) {
        Matcher parts = FORM.matcher(typed.strip());
        int port = parts.matches() ? Integer.parseInt(parts.group(4)) : 0;
        if (port < 1 || port > 65_535) {
            throw new BadInputException(
                    "dependency: " + Words.quote(typed) + " is not NAME=HOST:PORT, such as stock=127.0.0.1:9090");
        }
        return new Dependency(parts.group(1), Objects.requireNonNullElse(parts.group(2), parts.group(3)), port);
    }

    public String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}

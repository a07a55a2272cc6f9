package rpcbench.model.service;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;

/** The changes that curl makes to a URL before it sends it. */
final class CurlUrl {
    private static final Pattern PATH = Pattern.compile("://[^/?#]*/([^?#]*)");

    /** A set such as <code>{a,b}</code>, or a range such as {@code [1-9]}, that is not escaped. */
    private static final Pattern GLOB = Pattern.compile("(?<!\\\\)(\\{|\\[(\\d+-\\d+|[a-zA-Z]-[a-zA-Z])(:\\d+)?])");

    private CurlUrl() {}

    /**
     * @param globOff whether the command has {@code --globoff}
     * @param pathAsIs whether it has {@code --path-as-is}
     */
    static String asSent(String typed, boolean globOff, boolean pathAsIs) {
        if (!globOff && GLOB.matcher(typed.replaceAll("\\{\\{[^{}]+}}", "")).find()) {
            throw new BadInputException(
                    "curl reads {...} or [1-9] in a URL as a list of URLs; add --globoff to send the URL as it is written");
        }
        String url = globOff ? typed : typed.replaceAll("\\\\([\\[\\]{}])", "$1");
        url = url.matches("(?s)[a-zA-Z][\\w+.-]*://.*") ? url : "http://" + url;
        Matcher path = PATH.matcher(url);
        return pathAsIs || !path.find() || path.start() != url.indexOf("://")
                ? url
                : url.substring(0, path.start(1)) + withoutDotSegments(path.group(1)) + url.substring(path.end(1));
    }

    private static String withoutDotSegments(String path) {
        Deque<String> kept = new ArrayDeque<>();
        for (String segment : path.replaceFirst("(^|/)\\.\\.?$", "$0/").split("/", -1)) {
            if (segment.equals("..")) {
                kept.pollLast();
            } else if (!segment.equals(".")) {
                kept.add(segment);
            }
        }
        return String.join("/", kept);
    }
}

package rpcbench.model.watch;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells whose code a stack frame is. A frame is written as {@code package.Class.method}. */
public final class Frames {
    private static final Predicate<String> JDK = matching("(java|javax|jdk|sun|com\\.sun)\\..*");

    /** Stubs and proxies are in the user's packages, but the user did not write them. */
    private static final Predicate<String> GENERATED =
            matching(".*(\\$Client\\.|\\$Processor\\$|Grpc\\$|DubboProxy\\d|DubboWrap\\d"
                    + "|\\$\\$Lambda|CGLIB\\$\\$|\\$HibernateProxy).*");

    private static final Predicate<String> LIBRARY = JDK.or(GENERATED)
            .or(
                    matching(
                            "(jakarta|kotlinx?|scala|reactor|feign|okhttp3|okio|oracle|redis\\.clients|ch\\.qos|tools\\.jackson"
                                    + "|io\\.(netty|grpc|undertow|vertx|lettuce|micrometer|quarkus|micronaut|opentelemetry)"
                                    + "|org\\.(apache|springframework|eclipse|xnio|jboss|hibernate|mybatis|postgresql|mariadb|h2|slf4j|redisson)"
                                    + "|com\\.(google|zaxxer|mysql|mongodb|alibaba|fasterxml|baomidou|microsoft|linecorp\\.armeria))\\..*"));

    private Frames() {}

    public static boolean isJdk(String frame) {
        return JDK.test(frame);
    }

    public static boolean isGenerated(String frame) {
        return GENERATED.test(frame);
    }

    /** Whether it is the JDK's, a well-known library's, or generated. All other code counts as the service's own. */
    public static boolean isLibrary(String frame) {
        return LIBRARY.test(frame);
    }

    /** A lambda is named for the method that it is written in, since its number changes from build to build. */
    public static String withoutLambda(String frame) {
        return frame.replaceFirst("\\.lambda\\$(\\w+)\\$\\w+(\\$\\d+)?$", ".$1");
    }

    /** As {@code Class.method}. A class that is nested several levels deep is named for its outermost one. */
    public static String shortName(String frame) {
        return withoutLambda(frame.substring(frame.lastIndexOf('.', frame.lastIndexOf('.') - 1) + 1))
                .replaceFirst("(DubboProxy\\d+|\\$\\$\\w*CGLIB\\$\\$\\w+)\\.", ".")
                .replaceFirst("(\\$\\w+){2,}\\.", ".");
    }

    private static Predicate<String> matching(String regex) {
        return Pattern.compile(regex).asMatchPredicate();
    }
}

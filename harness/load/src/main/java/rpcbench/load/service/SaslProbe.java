package rpcbench.load.service;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import rpcbench.core.FailureKind;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.ReplyListener;
import rpcbench.load.protocol.Session;
import rpcbench.load.protocol.ThriftSasl;
import rpcbench.model.LoadResult;

/** Finds out whether a Thrift server wants a SASL login, and with which mechanism. */
final class SaslProbe {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration LOGIN_PATIENCE = Duration.ofSeconds(10);
    private static final List<String> MECHANISMS =
            List.of(ThriftSasl.PLAIN, "GSSAPI", "DIGEST-MD5", "CRAM-MD5", "SCRAM-SHA-256", "EXTERNAL", "ANONYMOUS");

    private final Supplier<ProtocolAdapter> ping;
    private final BiFunction<ProtocolAdapter, Duration, LoadResult> probe;

    /**
     * @param ping makes a call that runs no handler
     * @param probe makes one request on a new connection to the server
     */
    SaslProbe(Supplier<ProtocolAdapter> ping, BiFunction<ProtocolAdapter, Duration, LoadResult> probe) {
        this.ping = ping;
        this.probe = probe;
    }

    /** Empty if the server takes the login, or cannot be reached. */
    Optional<String> whyRefused(ThriftSasl login) {
        return refusal(login, LOGIN_PATIENCE)
                .map(reason -> reason + "; " + (lacksMechanism(reason) ? advice() : "check the user and the password"));
    }

    boolean isWanted() {
        return closesAtFifthByte()
                && refusal(new ThriftSasl("NONE", ""), PATIENCE).isPresent();
    }

    /**
     * A newer libthrift does not say that it wants SASL. It closes the connection once it has read a SASL header of five bytes,
     * where a plain server waits for more. Only such a server is sent a real header, which a plain one takes for 16 MB.
     */
    private boolean closesAtFifthByte() {
        IntPredicate closes = length -> probe.apply(
                        sending(Arrays.copyOf(new byte[] {0, 0, 0, 32}, length)),
                        PATIENCE.dividedBy(length == 5 ? 1 : 4))
                .errors()
                .containsKey(FailureKind.RESET);
        return closes.test(5) && !closes.test(4);
    }

    private static ProtocolAdapter sending(byte[] bytes) {
        return new ProtocolAdapter() {
            @Override
            public Session attach(Channel channel, ReplyListener replies) {
                return new Session() {
                    @Override
                    public void write(long id) {
                        var unused = channel.write(Unpooled.wrappedBuffer(bytes));
                    }

                    @Override
                    public void flush() {
                        channel.flush();
                    }
                };
            }

            @Override
            public boolean tagsReplies() {
                return false;
            }
        };
    }

    /** Offers each mechanism with no credentials. A server that has one fails later, and in other words. */
    String advice() {
        List<String> taken = MECHANISMS.stream()
                .filter(name -> refusal(new ThriftSasl(name, ""), PATIENCE)
                        .filter(SaslProbe::lacksMechanism)
                        .isEmpty())
                .toList();
        if (taken.contains(ThriftSasl.PLAIN)) {
            return "it is a Thrift server that wants a SASL login: give --sasl USER:PASSWORD";
        }
        return "it is a Thrift server that wants a SASL login with %s, and rpcbench has only PLAIN"
                .formatted(
                        taken.isEmpty()
                                ? "another mechanism"
                                : String.join(" or ", taken).replace("GSSAPI", "GSSAPI (Kerberos)"));
    }

    private static boolean lacksMechanism(String refusal) {
        return refusal.toLowerCase(Locale.ROOT).contains("mech");
    }

    private Optional<String> refusal(ThriftSasl login, Duration patience) {
        LoadResult result = probe.apply(login.under(ping.get()), patience);
        return Optional.ofNullable(requireNonNull(result.detail()).examples().get(FailureKind.REJECTED))
                .filter(reason -> reason.startsWith("SASL"));
    }
}

package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
import rpcbench.core.Units;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices.Encoding;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.ReplyCheck;
import rpcbench.load.protocol.ReplyListener;
import rpcbench.load.protocol.Requests;
import rpcbench.load.protocol.Session;
import rpcbench.load.protocol.ThriftCalls;
import rpcbench.load.protocol.ThriftSasl;
import rpcbench.load.protocol.Tls;
import rpcbench.model.LoadResult;
import rpcbench.model.service.Credentials;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.process.control.PeerException;
import rpcbench.schema.ThriftMethod;
import rpcbench.schema.Type;

/**
 * Finds out how a Thrift server that never answered wants to be called. It asks for a method that no service has, which
 * every server answers without running a handler.
 *
 * <p>It sends a TLS hello only to a server that has shown that it speaks TLS. An old libthrift reads the first four
 * bytes as a length and allocates that much: 369 MB for a hello, which can end the server. Every plain probe starts
 * with a length that is small or negative.
 */
final class ThriftDiagnosis {
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private final Target target;
    private final Variant given;
    private final @Nullable Tls tls;
    private final @Nullable ThriftSasl sasl;
    private volatile OtherProtocol otherProtocol = OtherProtocol.NONE;

    /** The protocol, other than Thrift, in which the server refused a plain probe. */
    private enum OtherProtocol {
        NONE,
        TLS,
        SASL,
        HTTP;

        static OtherProtocol of(ByteBuf reply) {
            String start = reply.toString(reply.readerIndex(), Math.min(5, reply.readableBytes()), ISO_8859_1);
            // A TLS alert has the record type 21 and the major version 3.
            return start.startsWith("\025\003")
                    ? TLS
                    : start.equals("HTTP/") ? HTTP : ThriftSasl.isRefusal(reply) ? SASL : NONE;
        }
    }

    private record Variant(boolean tls, boolean sasl, boolean framed, Encoding encoding, String prefix) {
        List<String> differencesFrom(Variant other) {
            return Stream.of(
                            tls == other.tls ? "" : tls ? "with --tls" : "without --tls",
                            sasl == other.sasl ? "" : "without --sasl",
                            framed == other.framed ? "" : "with --transport " + (framed ? "framed" : "buffered"),
                            encoding == other.encoding ? "" : "with --protocol " + Words.of(encoding),
                            prefix.equals(other.prefix)
                                    ? ""
                                    : prefix.isEmpty() ? "without --multiplex" : "with --multiplex " + prefix)
                    .filter(difference -> !difference.isEmpty())
                    .toList();
        }
    }

    /** @param tls what the load used, if anything */
    ThriftDiagnosis(Target target, Settings settings, @Nullable Tls tls, @Nullable ThriftSasl sasl) {
        this.tls = tls;
        this.sasl = sasl;
        this.target = target;
        given = new Variant(
                target.is(TargetKey.TLS),
                sasl != null,
                ThriftEncoders.isFramed(target),
                settings.get(Keys.PROTOCOL),
                target.methods().get(0).find(TargetKey.MULTIPLEX).orElse(""));
    }

    /**
     * Empty if the server answers when called as it was, and was only too slow. The variants that differ least from that are
     * tried first.
     *
     * @param requestBytes about the size of the largest request
     */
    Optional<String> explain(Set<FailureKind> failures, int requestBytes) {
        boolean knownTls = tls != null && tls.hasConnected();
        Optional<Variant> working = knownTls ? Optional.empty() : firstAnswering(false);
        boolean secure = working.isEmpty() && (knownTls || otherProtocol == OtherProtocol.TLS);
        if (secure) {
            working = firstAnswering(true);
        }
        if (working.equals(Optional.of(given))) {
            return failures.contains(FailureKind.RESET) ? Optional.of(whyClosed(requestBytes)) : Optional.empty();
        } else if (working.isPresent()) {
            return working.map(variant -> "it answers " + String.join(" and ", variant.differencesFrom(given)));
        }
        boolean wantsSasl = otherProtocol != OtherProtocol.HTTP
                && otherProtocol != OtherProtocol.SASL
                && saslProbe(secure).isWanted();
        return Optional.of(
                switch (wantsSasl ? OtherProtocol.SASL : otherProtocol) {
                    case HTTP -> "it speaks HTTP: for Thrift over HTTP, give an http:// URL";
                    case SASL -> saslProbe(secure).advice() + (secure && !given.tls() ? "; it also needs --tls" : "");
                    case TLS -> "it speaks TLS, but gave no answer over it: it may want a client certificate";
                    case NONE ->
                        "it answers in neither transport and neither protocol: it is overloaded, is no Thrift server, "
                                + (given.tls() ? "" : "needs --tls, ") + "or is multiplexed under another name";
                });
    }

    /** A server closes the connection over a frame that is too large, so a ping of the request's size shows such a limit. */
    private String whyClosed(int requestBytes) {
        return answers(given, requestBytes)
                ? "it answers other calls that are made this way, so it could not read these arguments or its handler failed: see its log, and check the IDL"
                : "it answers a small call, and none of this request's size, about %s bytes: raise the server's frame limit, or send less"
                        .formatted(Units.count(requestBytes));
    }

    /** Logs in once, since a load with a wrong password would try it until the account is locked. */
    void requireLogin() {
        saslProbe(given.tls()).whyRefused(requireNonNull(sasl)).ifPresent(reason -> {
            throw new PeerException(Credentials.scrubber(target).apply(reason));
        });
    }

    private SaslProbe saslProbe(boolean secure) {
        return new SaslProbe(() -> ping(given, 0), (adapter, patience) -> probe(adapter, secure, patience));
    }

    private Optional<Variant> firstAnswering(boolean secure) {
        String service =
                target.methods().get(0).find(TargetKey.METHOD).orElse("").replaceFirst("\\.?[^.]*$", "");
        return Stream.of(true, false)
                .flatMap(framed -> Arrays.stream(Encoding.values())
                        .flatMap(encoding -> Stream.of(given.prefix(), "", service)
                                .flatMap(prefix -> Stream.of(given.sasl() && framed && (secure || !given.tls()), false)
                                        .map(login -> new Variant(secure, login, framed, encoding, prefix)))))
                .distinct()
                .sorted(Comparator.comparing(
                        variant -> variant.differencesFrom(given).size()))
                .filter(variant -> (secure || otherProtocol == OtherProtocol.NONE) && answers(variant, 0))
                .findFirst();
    }

    private boolean answers(Variant variant, int paddingBytes) {
        ProtocolAdapter plain = ping(variant, paddingBytes);
        LoadResult result = probe(
                variant.sasl() ? requireNonNull(sasl).under(plain) : notingOtherProtocol(plain),
                variant.tls(),
                PATIENCE.multipliedBy(paddingBytes > 0 ? 10 : variant.tls() ? 2 : 1));
        return result.ok() > 0 || result.errors().containsKey(FailureKind.EXCEPTION);
    }

    /** A certificate is verified only with the user's own TLS settings, or if the probe may carry their password. */
    private LoadResult probe(ProtocolAdapter adapter, boolean secure, Duration patience) {
        Endpoint server = target.endpoint();
        Tls used = tls != null && (tls.hasConnected() || sasl != null) ? tls : new Tls(sasl != null, null, null, false);
        return Probe.once(server, secure ? used.under(adapter, server) : adapter, patience);
    }

    private static ProtocolAdapter ping(Variant variant, int paddingBytes) {
        Type.Struct padded = new Type.Struct(
                "ping", false, () -> List.of(new Type.Field((short) 1, "padding", Type.Base.STRING, false, null)));

        ThriftCalls.Encoded ping = new ThriftCalls.Encoded(
                new ThriftMethod("", "rpcbench-ping", false, padded, padded),
                variant.prefix(),
                Json.MAPPER.createObjectNode().put("padding", paddingBytes == 0 ? null : "x".repeat(paddingBytes)),
                ReplyCheck.NONE,
                variant.encoding(),
                variant.framed());
        return new ThriftCalls(variant.encoding(), variant.framed(), Requests.of(ping));
    }

    private ProtocolAdapter notingOtherProtocol(ProtocolAdapter inner) {
        return new ProtocolAdapter() {
            @Override
            public Session attach(Channel channel, ReplyListener replies) {
                channel.pipeline().addLast(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object read) {
                        OtherProtocol seen = OtherProtocol.of((ByteBuf) read);
                        otherProtocol = seen == OtherProtocol.NONE ? otherProtocol : seen;
                        context.fireChannelRead(read).pipeline().remove(this);
                    }
                });
                return inner.attach(channel, replies);
            }

            @Override
            public boolean tagsReplies() {
                return inner.tagsReplies();
            }
        };
    }
}

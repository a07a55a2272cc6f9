package rpcbench.load.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;
import rpcbench.core.Json;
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
import rpcbench.load.protocol.Tls;
import rpcbench.model.LoadResult;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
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
    private volatile OtherProtocol otherProtocol = OtherProtocol.NONE;

    /** The protocol, other than Thrift, in which the server refused a plain probe. */
    private enum OtherProtocol {
        NONE,
        TLS,
        HTTP;

        static OtherProtocol of(ByteBuf reply) {
            String start = reply.toString(reply.readerIndex(), Math.min(5, reply.readableBytes()), ISO_8859_1);
            // A TLS alert has the record type 21 and the major version 3.
            return start.startsWith("\025\003") ? TLS : start.equals("HTTP/") ? HTTP : NONE;
        }
    }

    private record Variant(boolean tls, boolean framed, Encoding encoding, String prefix) {
        List<String> differencesFrom(Variant other) {
            return Stream.of(
                            tls == other.tls ? "" : tls ? "with --tls" : "without --tls",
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
    ThriftDiagnosis(Target target, Settings settings, @Nullable Tls tls) {
        this.tls = tls;
        this.target = target;
        given = new Variant(
                target.is(TargetKey.TLS),
                ThriftEncoders.isFramed(target),
                settings.get(Keys.PROTOCOL),
                target.methods().get(0).find(TargetKey.MULTIPLEX).orElse(""));
    }

    /** Empty if the server answers when called as it was. The variants that differ least from that are tried first. */
    Optional<String> explain() {
        boolean knownTls = tls != null && tls.hasConnected();
        Optional<Variant> working = knownTls ? Optional.empty() : firstAnswering(false);
        if (working.isEmpty() && (knownTls || otherProtocol == OtherProtocol.TLS)) {
            working = firstAnswering(true);
        }
        if (working.isPresent()) {
            return working.filter(variant -> !variant.equals(given))
                    .map(variant -> "it answers " + String.join(" and ", variant.differencesFrom(given)));
        }
        return Optional.of(
                switch (otherProtocol) {
                    case HTTP -> "it speaks HTTP: for Thrift over HTTP, give an http:// URL";
                    case TLS -> "it speaks TLS, but gave no answer over it: it may want a client certificate";
                    case NONE ->
                        "it answers in neither transport and neither protocol: it is overloaded, is no Thrift server, "
                                + (given.tls() ? "" : "needs --tls, ") + "or is multiplexed under another name";
                });
    }

    private Optional<Variant> firstAnswering(boolean secure) {
        String service =
                target.methods().get(0).find(TargetKey.METHOD).orElse("").replaceFirst("\\.?[^.]*$", "");
        return Stream.of(true, false)
                .flatMap(framed -> Arrays.stream(Encoding.values())
                        .flatMap(encoding -> Stream.of(given.prefix(), "", service)
                                .map(prefix -> new Variant(secure, framed, encoding, prefix))))
                .distinct()
                .sorted(Comparator.comparing(
                        variant -> variant.differencesFrom(given).size()))
                .filter(variant -> (secure || otherProtocol == OtherProtocol.NONE) && answers(variant))
                .findFirst();
    }

    /** Without the user's own TLS settings no certificate is verified, since the probe carries nothing of theirs. */
    private boolean answers(Variant variant) {
        Type.Struct nothing = new Type.Struct("nothing", false, List::of);
        ThriftCalls.Encoded ping = new ThriftCalls.Encoded(
                new ThriftMethod("", "rpcbench-ping", false, nothing, nothing),
                variant.prefix(),
                Json.MAPPER.createObjectNode(),
                ReplyCheck.NONE,
                variant.encoding(),
                variant.framed());
        ProtocolAdapter plain = new ThriftCalls(variant.encoding(), variant.framed(), Requests.of(ping));
        Endpoint server = target.endpoint();
        LoadResult result = variant.tls()
                ? Probe.once(
                        server,
                        (tls != null && tls.hasConnected() ? tls : new Tls(false, null, null, false))
                                .under(plain, server),
                        PATIENCE.multipliedBy(2))
                : Probe.once(server, notingOtherProtocol(plain), PATIENCE);
        return result.ok() > 0 || result.errors().containsKey(FailureKind.EXCEPTION);
    }

    private ProtocolAdapter notingOtherProtocol(ProtocolAdapter inner) {
        return new ProtocolAdapter() {
            @Override
            public Session attach(Channel channel, ReplyListener replies) {
                channel.pipeline().addLast(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object read) {
                        otherProtocol = OtherProtocol.of((ByteBuf) read);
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

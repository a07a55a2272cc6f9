package rpcbench.load.service;

import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rpcbench.load.protocol.ProtocolAdapter;
import rpcbench.load.protocol.ReplyCheck;
import rpcbench.load.protocol.ThriftCalls;
import rpcbench.load.protocol.Tls;
import rpcbench.model.LoadResult;
import rpcbench.model.service.Target;
import rpcbench.model.service.TargetKey;
import rpcbench.schema.ThriftMethod;
import rpcbench.schema.Type;
import rpcbench.wire.Endpoint;
import rpcbench.wire.FailureKind;
import rpcbench.wire.Json;
import rpcbench.wire.Words;
import rpcbench.wire.settings.Choices.Encoding;
import rpcbench.wire.settings.Keys;
import rpcbench.wire.settings.Settings;

/**
 * Finds out how a Thrift server that never answered wants to be called. It asks for a method that no service has, which
 * every server answers without running a handler.
 */
final class ThriftDiagnosis {
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private final Target target;
    private final Way given;

    private record Way(boolean tls, boolean framed, Encoding encoding, String prefix) {
        List<String> differencesFrom(Way other) {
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

    ThriftDiagnosis(Target target, Settings settings) {
        this.target = target;
        given = new Way(
                target.is(TargetKey.TLS),
                ThriftEncoders.isFramed(target),
                settings.get(Keys.PROTOCOL),
                target.methods().get(0).find(TargetKey.MULTIPLEX).orElse(""));
    }

    /** Empty if the server answers when called as it was. The ways that differ least from that are tried first. */
    Optional<String> explain() {
        String service =
                target.methods().get(0).find(TargetKey.METHOD).orElse("").replaceFirst("\\.?[^.]*$", "");
        Optional<Way> working = Stream.of(false, true)
                .flatMap(tls -> Stream.of(true, false)
                        .flatMap(framed -> Arrays.stream(Encoding.values())
                                .flatMap(encoding -> Stream.of(given.prefix(), "", service)
                                        .map(prefix -> new Way(tls, framed, encoding, prefix)))))
                .distinct()
                .sorted(Comparator.comparing((Way way) -> way.tls() != given.tls())
                        .thenComparing(way -> way.differencesFrom(given).size()))
                .filter(this::answers)
                .findFirst();
        if (working.isEmpty()) {
            return Optional.of(
                    "it answers in neither transport and neither protocol, with or without TLS: it is overloaded, is no Thrift server, or is multiplexed under another name");
        }
        return working.filter(way -> !way.equals(given))
                .map(way -> "it answers " + String.join(" and ", way.differencesFrom(given)));
    }

    /** No certificate is verified, since the probe carries nothing of the user's. */
    private boolean answers(Way way) {
        Type.Struct nothing = new Type.Struct("nothing", false, List::of);
        ThriftCalls.Encoded ping = new ThriftCalls.Encoded(
                new ThriftMethod("", "rpcbench-ping", false, nothing, nothing),
                way.prefix(),
                Json.MAPPER.createObjectNode(),
                ReplyCheck.NONE,
                way.encoding(),
                way.framed());
        ProtocolAdapter plain = new ThriftCalls(way.encoding(), way.framed(), List.of(ping));
        Endpoint server = target.endpoint();
        LoadResult result = Probe.once(
                server,
                way.tls() ? new Tls(false, null, false).under(plain, server) : plain,
                way.tls() ? PATIENCE.multipliedBy(2) : PATIENCE);
        return result.ok() > 0 || result.errors().containsKey(FailureKind.EXCEPTION);
    }
}

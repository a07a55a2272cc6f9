package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.channel.Channel;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.netty.util.NetUtil;
import java.io.ByteArrayInputStream;
import java.util.List;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.StandardConstants;
import org.jspecify.annotations.Nullable;
import rpcbench.core.BadInputException;
import rpcbench.core.Endpoint;
import rpcbench.core.FailureKind;

/** Puts TLS under any protocol. */
public final class Tls {
    private final SslContext context;
    private final boolean http2;
    private volatile boolean connected;

    /** @param trusted PEM certificates to trust in place of the JDK's */
    public Tls(boolean verifies, byte @Nullable [] trusted, @Nullable ClientCertificate client, boolean http2) {
        this.http2 = http2;
        try {
            SslContextBuilder builder =
                    SslContextBuilder.forClient().endpointIdentificationAlgorithm(verifies ? "HTTPS" : null);
            if (!verifies) {
                builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
            } else if (trusted != null) {
                builder.trustManager(new ByteArrayInputStream(trusted));
            }
            if (client != null) {
                builder.keyManager(client.key, client.chain);
            }
            if (http2) {
                builder.applicationProtocolConfig(new ApplicationProtocolConfig(
                        ApplicationProtocolConfig.Protocol.ALPN,
                        ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                        ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                        ApplicationProtocolNames.HTTP_2));
            }
            context = builder.build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new BadInputException("cacert holds no PEM certificate: " + FailureKind.describe(e));
        }
    }

    public ProtocolAdapter under(ProtocolAdapter inner, Endpoint target) {
        return new ProtocolAdapter() {
            @Override
            public Session attach(Channel channel, ReplyListener replies) {
                SslHandler handler = context.newHandler(channel.alloc(), target.host(), target.port());
                // The engine owns every deadline.
                handler.setHandshakeTimeoutMillis(0);
                nameServer(handler.engine(), target.host());
                channel.pipeline()
                        .addLast(
                                handler,
                                new Handshake((unused, event) ->
                                        event instanceof SslHandshakeCompletionEvent done && agreed(done, handler)));
                return inner.attach(channel, replies);
            }

            @Override
            public boolean tagsReplies() {
                return inner.tagsReplies();
            }

            @Override
            public boolean needsOtherPort() {
                return inner.needsOtherPort();
            }
        };
    }

    /** Whether any connection has completed a handshake, which shows that the server speaks TLS. */
    public boolean hasConnected() {
        return connected;
    }

    /** Java itself sends no SNI for a name without a dot, or with an underscore. */
    private static void nameServer(SSLEngine engine, String host) {
        if (!NetUtil.isValidIpV4Address(host) && !NetUtil.isValidIpV6Address(host)) {
            byte[] name = host.replaceFirst("\\.$", "").getBytes(US_ASCII);
            SSLParameters parameters = engine.getSSLParameters();
            parameters.setServerNames(List.of(new SNIServerName(StandardConstants.SNI_HOST_NAME, name) {}));
            engine.setSSLParameters(parameters);
        }
    }

    private boolean agreed(SslHandshakeCompletionEvent handshake, SslHandler handler) {
        if (!handshake.isSuccess()) {
            throw new BrokenReply(
                    FailureKind.TLS,
                    handshake.cause() instanceof SSLException
                            ? FailureKind.describe(handshake.cause())
                            : "the server closed the connection during the TLS handshake");
        } else if (http2 && !ApplicationProtocolNames.HTTP_2.equals(handler.applicationProtocol())) {
            throw new BrokenReply(FailureKind.TLS, "the server does not offer HTTP/2");
        }
        connected = true;
        return true;
    }
}

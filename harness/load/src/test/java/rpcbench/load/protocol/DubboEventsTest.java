package rpcbench.load.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.concurrent.TimeUnit;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.remoting.Channel;
import org.apache.dubbo.remoting.buffer.ChannelBuffer;
import org.apache.dubbo.remoting.buffer.ChannelBuffers;
import org.apache.dubbo.remoting.exchange.Request;
import org.apache.dubbo.remoting.exchange.Response;
import org.apache.dubbo.remoting.exchange.codec.ExchangeCodec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rpcbench.core.FailureKind;
import rpcbench.core.Words;
import rpcbench.wire.DubboSetup;

/** Dubbo's own codec writes and reads the events, on a channel whose clock the test moves. */
class DubboEventsTest implements ReplyListener {
    private final ExchangeCodec codec = new ExchangeCodec();
    private final EmbeddedChannel channel = new EmbeddedChannel();
    private Channel provider;
    private boolean left;

    @ParameterizedTest
    @EnumSource
    void aSilentConnectionSendsAHeartbeatEveryMinute(DubboSerialization serial) throws Exception {
        connect(serial);
        for (int minute = 0; minute < 4; minute++) {
            pass(59);
            assertThat(channel.outboundMessages()).isEmpty();
            pass(1);
            assertThat((Request) sent()).matches(beat -> beat.isHeartbeat() && beat.isTwoWay());
        }
        channel.close().sync();
        assertThat(channel.runScheduledPendingTasks()).isEqualTo(-1);
    }

    @ParameterizedTest
    @EnumSource
    void aHeartbeatIsAnsweredAndTheReadOnlyEventObeyed(DubboSerialization serial) throws Exception {
        connect(serial);
        receive(null, true);
        assertThat((Response) sent()).matches(answer -> answer.isHeartbeat() && answer.getId() == 77);
        receive("W", false);
        assertThat(left).isFalse();
        receive("R", false);
        assertThat(left).isTrue();
    }

    private void connect(DubboSerialization serial) throws Exception {
        DubboSetup.load();
        URL url = URL.valueOf("dubbo://127.0.0.1:1?serialization=" + Words.of(serial));
        provider = (Channel) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Channel.class},
                (proxy, method, arguments) -> method.getName().equals("getUrl") ? url : null);
        new DubboAdapter(serial, Requests.of()).attach(channel, this);
        channel.freezeTime();
        channel.pipeline().fireChannelActive();
    }

    private void pass(int seconds) {
        channel.advanceTimeBy(seconds, TimeUnit.SECONDS);
        channel.runPendingTasks();
    }

    private void receive(String data, boolean twoWay) throws IOException {
        Request event = new Request(77);
        event.setEvent(data);
        event.setTwoWay(twoWay);
        ChannelBuffer bytes = ChannelBuffers.dynamicBuffer();
        codec.encode(provider, bytes, event);
        channel.writeInbound(Unpooled.wrappedBuffer(bytes.toByteBuffer()));
    }

    private Object sent() throws IOException {
        ByteBuf frame = channel.readOutbound();
        return codec.decode(provider, ChannelBuffers.wrappedBuffer(ByteBufUtil.getBytes(frame)));
    }

    @Override
    public void leaving() {
        left = true;
    }

    @Override
    public long claim(int tag) {
        throw new AssertionError("an event is no reply");
    }

    @Override
    public void succeeded(long id, long bytes) {}

    @Override
    public void failed(long id, FailureKind kind, String message) {}

    @Override
    public void sawStatus(int status) {}

    @Override
    public void closing() {}
}

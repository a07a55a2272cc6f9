package rpcbench.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import org.apache.dubbo.common.utils.NetUtils;
import org.junit.jupiter.api.Test;

class DubboSetupTest {
    @Test
    void dubboNeverHasToLookForItsOwnAddress() {
        assertThat(DubboSetup.host(InetAddress.getLoopbackAddress())).isEqualTo("[::ffff:127.0.0.1]");
        assertThat(NetUtils.getLocalAddress()).isSameAs(InetAddress.getLoopbackAddress());
        assertThat(NetUtils.getLocalHost()).isEqualTo("127.0.0.1");
    }
}

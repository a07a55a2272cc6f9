package rpcbench.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReadmeTest {
    @Test
    void everyCommandOfTheChineseReadmeIsTheEnglishOnesInTheSameOrder() throws IOException {
        assertThat(ManualPage.read("README.zh-CN.md").commands())
                .hasSizeGreaterThan(5)
                .isEqualTo(ManualPage.read("README.md").commands());
    }
}

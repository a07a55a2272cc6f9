package rpcbench.agent.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuQuotaTest {
    @TempDir
    Path root;

    @Test
    void inVersion2TheLowestLimitOfTheGroupAndItsParentsCounts() throws IOException {
        write("pod/cpu.max", "50000 100000");
        write("pod/cpu.stat", "usage_usec 9\nnr_periods 40\nnr_throttled 30\nthrottled_usec 1500000");
        write("pod/app/cpu.max", "200000 100000");

        CpuQuota quota =
                CpuQuota.find("0::/pod/app", mount("/", "cgroup2 cgroup2 rw")).orElseThrow();

        assertThat(quota.cores()).isEqualTo(0.5);
        assertThat(quota.throttled()).isEqualTo(new CpuQuota.Throttled(30, 1_500_000));
    }

    @Test
    void inVersion1AContainerSeesItsOwnGroupAtTheMountPoint() throws IOException {
        write("cpu.cfs_quota_us", "150000");
        write("cpu.cfs_period_us", "100000");
        write("cpu.stat", "nr_periods 40\nnr_throttled 7\nthrottled_time 2000000000");

        CpuQuota quota = CpuQuota.find(
                        "3:cpuset:/other\n2:cpu,cpuacct:/docker/abc\n0::/",
                        mount("/docker/abc", "cgroup cgroup rw,cpu,cpuacct"))
                .orElseThrow();

        assertThat(quota.cores()).isEqualTo(1.5);
        assertThat(quota.throttled()).isEqualTo(new CpuQuota.Throttled(7, 2_000_000));
    }

    @Test
    void aGroupWithoutALimitHasNoQuota() throws IOException {
        write("a/cpu.max", "max 100000");
        write("cpu.cfs_quota_us", "-1");
        write("cpu.cfs_period_us", "100000");

        assertThat(CpuQuota.find("0::/a", mount("/", "cgroup2 cgroup2 rw"))).isEmpty();
        assertThat(CpuQuota.find("1:cpu:/", mount("/", "cgroup cgroup rw,cpu"))).isEmpty();
        assertThat(CpuQuota.find("", "")).isEmpty();
    }

    private String mount(String group, String type) {
        return "22 1 0:21 / /proc rw - proc proc rw\n37 36 0:33 " + group + " " + root + " rw,relatime - " + type;
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }
}

package rpcbench.model.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rpcbench.core.Json;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;
import rpcbench.model.RunFolder;

class StoredCellsTest {
    private static final Path RUN = Path.of("../report/src/test/resources/runs/slow-tail");

    @Test
    void aStoredCellKeepsItsValuesAndGetsTheKeysThatItLacks() {
        List<Settings> stored = Json.MAPPER
                .readTree(RUN.resolve("run.json"))
                .at("/plan/cells")
                .valueStream()
                .map(cell -> Json.MAPPER.treeToValue(cell, Settings.class))
                .toList();
        List<Settings> read = RunFolder.existing(RUN).header().plan().cells();

        assertThat(read).hasSameSizeAs(stored).isNotEmpty();
        for (int i = 0; i < read.size(); i++) {
            assertThat(stored.get(i).has(Keys.RETRIES)).isFalse();
            assertThat(read.get(i).has(Keys.RETRIES)).isTrue();
            assertThat(read.get(i)).isEqualTo(read.get(i).resolved());
            assertThat(read.get(i).only(stored.get(i)::has)).isEqualTo(stored.get(i));
            assertThat(new CellLabels(read).of(read.get(i))).isEqualTo(new CellLabels(stored).of(stored.get(i)));
        }
    }
}

package rpcbench.report.rank;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rpcbench.analysis.Analysis;
import rpcbench.analysis.decide.Rivals;
import rpcbench.analysis.rank.ConditionMap;
import rpcbench.core.settings.Key;
import rpcbench.report.Headline;
import rpcbench.report.Section;
import rpcbench.report.StudyReport;
import rpcbench.report.Table;

/**
 * The maps of a run.
 *
 * @param opensReport whether they are its answers. Otherwise they are only shown
 */
record MapReport(List<MapAnswer> maps, boolean opensReport) implements StudyReport {
    /** A plan that asks only about the setting that it compares is answered by that setting's effect. */
    static MapReport of(Analysis analysis) {
        List<ConditionMap> maps = ConditionMap.of(analysis, 2);
        List<Key<?>> compared = Rivals.comparedKeys(analysis.run().header().plan());
        return new MapReport(
                maps.stream().map(MapAnswer::new).toList(),
                maps.stream().anyMatch(map -> Collections.disjoint(map.keys(), compared)));
    }

    @Override
    public List<Headline> headlines() {
        return opensReport ? maps.stream().map(MapAnswer::headline).toList() : List.of();
    }

    @Override
    public List<Section> sections() {
        return List.of();
    }

    @Override
    public List<Table> details() {
        return opensReport ? List.of() : maps.stream().map(MapAnswer::table).toList();
    }

    Map<String, Object> json() {
        Map<String, Object> fields = new LinkedHashMap<>();
        maps.forEach(map -> fields.putAll(map.json()));
        return fields;
    }
}

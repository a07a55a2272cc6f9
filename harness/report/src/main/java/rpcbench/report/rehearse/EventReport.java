package rpcbench.report.rehearse;

import rpcbench.report.Headline;
import rpcbench.report.Section;

/** One event of one cell's rehearsal. */
interface EventReport {
    String name();

    /** What it showed, in one sentence. */
    String statement();

    Headline headline();

    /** Its timelines and its table. */
    Section section();
}

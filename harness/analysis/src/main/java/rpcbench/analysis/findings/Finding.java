package rpcbench.analysis.findings;

/** Something that the evidence shows about a cell, with the figures and the setting to change. */
public record Finding(FindingId id, String evidence, String advice) {}

package rpcbench.model;

import com.fasterxml.jackson.annotation.JsonValue;
import rpcbench.core.Words;

/** The load of a trial that only tests a verdict. It differs from the cell's own, so it is no part of the cell's figures. */
public enum CheckLoad {
    /** The rivals at the same time, each with its own load, in long windows. */
    TOGETHER,
    /** One rival at a time, in long windows. */
    ALONE,
    /** The rivals at the same time, at a rate that the generator can hold. */
    AT_RATE;

    public static final Extras.Field<CheckLoad> FIELD = new Extras.Field<>("check_load", CheckLoad.class);

    @JsonValue
    @Override
    public String toString() {
        return Words.of(this);
    }
}

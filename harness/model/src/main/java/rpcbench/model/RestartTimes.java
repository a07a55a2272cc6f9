package rpcbench.model;

/** When the provider was killed, and when its successor took connections, from the start of the window. */
public record RestartTimes(double killedSeconds, double readySeconds) {
    public static final Extras.Field<RestartTimes> FIELD = new Extras.Field<>("restart", RestartTimes.class);
}

package rpcbench.runner;

/** Told what a run is doing, in sentences for its user. Any thread may call it. */
public interface RunListener {
    void progress(String line);

    void warning(String message);
}

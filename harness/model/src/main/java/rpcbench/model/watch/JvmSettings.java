package rpcbench.model.watch;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rpcbench.model.Extras;

/**
 * What was read back from a running service about its settings. It holds the value of no property, since any may be a secret.
 *
 * @param jvm whether the service is a JVM. If it cannot be attached to, nothing more is known
 * @param overridden the system properties that were asked about, and that it lacks or that an argument gives another value
 * @param unnamed those that none of its loaded classes names
 * @param collector as in the flag that selects it, such as G1 or Parallel
 */
public record JvmSettings(
        boolean jvm,
        List<String> overridden,
        List<String> unnamed,
        @Nullable Long maxHeapBytes,
        @Nullable String collector) {
    public static final Extras.Field<JvmSettings> FIELD = new Extras.Field<>("jvm_settings", JvmSettings.class);

    public static JvmSettings unread(boolean jvm) {
        return new JvmSettings(jvm, List.of(), List.of(), null, null);
    }
}

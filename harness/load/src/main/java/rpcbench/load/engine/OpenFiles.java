package rpcbench.load.engine;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import rpcbench.core.BadInputException;
import rpcbench.core.Units;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** Checks that this process may open the descriptors that a load needs. */
public final class OpenFiles {
    /** For the jars and libraries that are opened later, and for the files that are written. */
    private static final int SPARE_FILES = 32;

    private static final int FILES_PER_THREAD = 3;

    private OpenFiles() {}

    public static void check(Settings settings) {
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
            check(settings, system.getOpenFileDescriptorCount(), system.getMaxFileDescriptorCount());
        }
    }

    /** How many more connections a load may open. */
    static long left(Settings settings) {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                        && system.getMaxFileDescriptorCount() > 0
                ? system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount() - reserved(settings)
                : Long.MAX_VALUE;
    }

    private static long reserved(Settings settings) {
        return SPARE_FILES + (long) FILES_PER_THREAD * settings.get(Keys.DRIVER_THREADS);
    }

    static void check(Settings settings, long open, long limit) {
        int connections = settings.get(Keys.CONCURRENCY);
        long own = open + reserved(settings);
        if (limit > 0 && own + connections > limit) {
            throw new BadInputException(
                    "%s connections need about %s open files, and the limit is %s; raise it with ulimit -n %d, or use at most %s connections"
                            .formatted(
                                    Units.count(connections),
                                    Units.count(own + connections),
                                    Units.count(limit),
                                    own + connections + SPARE_FILES,
                                    Units.count(Math.max(0, limit - own))));
        }
    }
}

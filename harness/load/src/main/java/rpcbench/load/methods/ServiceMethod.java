package rpcbench.load.methods;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import rpcbench.model.service.TargetKey;

/**
 * One method that a service offers.
 *
 * @param name with that of its service
 * @param signature what follows the name in a listing
 * @param call gives the options that call it with sample data, or refuses if it cannot be called
 */
public record ServiceMethod(String name, String signature, Supplier<Map<TargetKey, List<String>>> call) {

    /** Whether this is its name, or an end of its name such as {@code place} or {@code Orders.place}. */
    boolean isNamed(String typed) {
        return ("." + name)
                .replaceAll("[/$]", ".")
                .endsWith("." + typed.strip().replaceAll("[/$#]", ".").replaceFirst("^\\.", ""));
    }

    @Override
    public String toString() {
        return name + signature;
    }
}

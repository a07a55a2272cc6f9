package rpcbench.model.plan;

import java.util.Optional;
import java.util.OptionalInt;
import rpcbench.core.Words;
import rpcbench.core.settings.Choices;
import rpcbench.core.settings.Choices.DriverKind;
import rpcbench.core.settings.ClientTrait;
import rpcbench.core.settings.Concurrency;
import rpcbench.core.settings.DubboProperties;
import rpcbench.core.settings.Keys;
import rpcbench.core.settings.Settings;

/** Says which combinations of settings cannot exist. */
public final class Combinations {
    private Combinations() {}

    /** The reason that there is no such cell, if there is one. */
    public static Optional<String> whyNot(Settings cell) {
        DriverKind driver = cell.get(Keys.DRIVER);
        if (driver != DriverKind.BUILTIN) {
            String tool = Words.of(driver);
            if (cell.ownService().isPresent()) {
                return Optional.of(tool + " cannot call a target or a handler; use driver builtin");
            } else if (!cell.viaConsumer()) {
                return Optional.of(tool + " speaks only HTTP, so it cannot take the direct path");
            } else if (cell.isOpenLoop()) {
                return Optional.of(tool + " cannot hold a rate; use driver builtin");
            } else if (cell.get(Keys.ABORT_ON).isPresent()) {
                return Optional.of(tool + " cannot be stopped by abort-on; use driver builtin");
            } else if (cell.get(Keys.PIPELINE) > 1) {
                return Optional.of(tool + " does not pipeline; use driver builtin");
            }
        }
        if (cell.get(Keys.STAGES).isPresent() && cell.get(Keys.RATE).isPresent()) {
            return Optional.of("stages set their own rates, so they go with neither a rate nor a capacity search");
        } else if (cell.hasTarget() && !cell.get(Keys.RTT).isZero()) {
            return Optional.of("rtt delays the calls to a provider or a handler, and not those to a target");
        } else if (cell.get(Keys.PIPELINE) > 1 && !cell.get(Keys.KEEP_ALIVE)) {
            return Optional.of("pipelining needs keep-alive");
        } else if (cell.get(Keys.DRIVER_THREADS) > Concurrency.atStart(cell)) {
            return Optional.of("the driver cannot have more threads than connections");
        } else if ((long) cell.get(Keys.CONCURRENCY) * cell.get(Keys.PIPELINE) > 1_000_000) {
            return Optional.of("connections times pipeline is past the limit of 1,000,000 requests in flight");
        } else if (cell.get(Keys.MIN_IDLE) > cell.get(Keys.POOL_SIZE)) {
            return Optional.of("min-idle is larger than pool-size");
        } else if (!cell.viaConsumer() && cell.get(Keys.BALANCE) == Choices.Balance.RANDOM) {
            return Optional.of("on the direct path connections are balanced, not calls, so random is not offered");
        } else if (cell.get(Keys.SERVER).servesOneConnection() && !holdsOneConnection(cell)) {
            return Optional.of(
                    cell.text(Keys.SERVER) + " serves one connection at a time, and this cell would hold several open");
        }
        return DubboProperties.whyNot(cell);
    }

    private static boolean holdsOneConnection(Settings cell) {
        boolean oneConsumer = cell.get(Keys.CONSUMERS) == 1;
        if (cell.get(Keys.IDLE) > 0) {
            return false;
        } else if (!cell.viaConsumer()) {
            return !cell.get(Keys.KEEP_ALIVE) || (oneConsumer && cell.get(Keys.CONCURRENCY) == 1);
        }
        return cell.hasClient(ClientTrait.CONNECTION_PER_CALL)
                || (oneConsumer && cell.clientConnections().equals(OptionalInt.of(1)));
    }
}

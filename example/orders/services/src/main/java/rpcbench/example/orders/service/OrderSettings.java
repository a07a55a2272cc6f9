package rpcbench.example.orders.service;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** The properties under {@code orders}. The manual's page on the example describes each. */
@ConfigurationProperties(value = "orders", ignoreUnknownFields = false)
record OrderSettings(
        @DefaultValue("20881") int port,
        @DefaultValue("0") int metricsPort,
        @DefaultValue("200") int threads,
        @DefaultValue("10") int pool,
        @Nullable String database,
        @Nullable String stock,
        @DefaultValue("1s") Duration stockTimeout,
        @Nullable String accessLog,
        boolean remoteCallInTransaction,
        boolean missingIndex,
        @DefaultValue("0") double slowerPercent,
        boolean wrongAnswers,
        boolean addedField,
        @DefaultValue("0") DataSize leak) {}

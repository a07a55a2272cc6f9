package rpcbench.load.service;

import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.module.SimpleModule;

/**
 * Reads dates as people and Dubbo's access log write them: ISO 8601, or the same with a space or slashes. One with no zone is
 * in this machine's zone, as it would be in a consumer here.
 */
final class Dates {
    private static final DateTimeFormatter FORMAT = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("uuuu-M-d['T'H:mm[:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("][ ][XXX][XX][X]['['VV']']]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Dates() {}

    static SimpleModule module() {
        return new SimpleModule("dates")
                .addDeserializer(Date.class, reader(Date.class, time -> Date.from(time.toInstant())))
                .addDeserializer(Timestamp.class, reader(Timestamp.class, time -> Timestamp.from(time.toInstant())))
                .addDeserializer(
                        java.sql.Date.class,
                        reader(
                                java.sql.Date.class,
                                time -> new java.sql.Date(time.toInstant().toEpochMilli())))
                .addDeserializer(Calendar.class, reader(Calendar.class, GregorianCalendar::from))
                .addDeserializer(Instant.class, reader(Instant.class, ZonedDateTime::toInstant))
                .addDeserializer(OffsetDateTime.class, reader(OffsetDateTime.class, ZonedDateTime::toOffsetDateTime))
                .addDeserializer(ZonedDateTime.class, reader(ZonedDateTime.class, time -> time))
                .addDeserializer(LocalDateTime.class, reader(LocalDateTime.class, ZonedDateTime::toLocalDateTime))
                .addDeserializer(LocalDate.class, reader(LocalDate.class, ZonedDateTime::toLocalDate));
    }

    private static <T> ValueDeserializer<T> reader(Class<T> type, Function<ZonedDateTime, T> convert) {
        return new ValueDeserializer<>() {
            @Override
            public T deserialize(JsonParser json, DeserializationContext context) {
                String text = json.getString().strip();
                try {
                    return convert.apply(parse(text, type));
                } catch (DateTimeException | IllegalArgumentException e) {
                    throw context.weirdStringException(
                            text,
                            type,
                            type == LocalDate.class
                                    ? "write a date such as 2024-02-29"
                                    : "write a time such as 2024-02-29T10:15:30"
                                            + (type == LocalDateTime.class ? ", with no zone" : "+08:00"));
                }
            }
        };
    }

    /** A whole number of at least 11 digits is milliseconds since 1970. A shorter one could be seconds, or 20240229. */
    private static ZonedDateTime parse(String text, Class<?> type) {
        if (text.matches("0|-?\\d{11,15}")) {
            return Instant.ofEpochMilli(Long.parseLong(text)).atZone(ZoneId.systemDefault());
        }
        TemporalAccessor parts =
                FORMAT.parse(text.replaceFirst("^(\\d+)/(\\d+)/", "$1-$2-").replaceFirst("^([\\d-]+) +", "$1T"));
        LocalDateTime local = LocalDate.from(parts)
                .atTime(Objects.requireNonNullElse(parts.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
        ZoneId zone = parts.query(TemporalQueries.zone());
        if (type != LocalDate.class && type != LocalDateTime.class) {
            return zone == null ? local.atZone(ZoneId.systemDefault()) : ZonedDateTime.from(parts);
        } else if (zone != null
                || (type == LocalDate.class && !local.toLocalTime().equals(LocalTime.MIDNIGHT))) {
            throw new DateTimeException("a part of it would be lost");
        }
        return local.atZone(ZoneOffset.UTC);
    }
}

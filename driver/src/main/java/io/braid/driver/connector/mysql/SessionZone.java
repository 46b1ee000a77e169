package io.braid.driver.connector.mysql;

import io.braid.driver.connector.ShippedTexts;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.ship.ShippedTable;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The zone in which a MySQL session is shown the instants that are shipped to it. */
record SessionZone(String name, String systemName) {
    private static final Pattern FIXED = Pattern.compile("[-+]\\d+:\\d+|(?i)(Etc/)?UTC");
    // Servers know a zone's offsets only from 1970 to 2037. A later year has those of one that ends on the same
    // weekday.
    private static final String KNOWN =
            "IF(YEAR({0}) > 2037, {0} + INTERVAL (ELT(1 + WEEKDAY(CONCAT(YEAR({0}), '-12-31')),"
                    + " 2035, 2030, 2036, 2037, 2032, 2033, 2034) - YEAR({0})) YEAR, GREATEST({0}, TIMESTAMP '1970-01-03 00:00:00'))";
    private static final Instant FIRST_KNOWN = Instant.parse("1970-01-03T00:00:00Z");
    private static final String LAST_UNKNOWN_DAY = "1969-12-30";
    private static final int HOUR_LENGTH = "2025-05-01 12".length();

    /** The local time of <code>{0}</code>, which is in UTC. A zero date stays what it is. */
    static final String LOCAL = "IF({0} + 0 = 0, {0}, {0} + INTERVAL TIMESTAMPDIFF(SECOND, " + KNOWN + ", CONVERT_TZ("
            + KNOWN + ", '+00:00', @@session.time_zone)) SECOND)";

    /** A table has an instant whose local time comes twice. */
    static final class RepeatedHour extends SQLFeatureNotSupportedException {
        private static final long serialVersionUID = 1;

        final String table;

        RepeatedHour(ShippedTable table) {
            super(
                    table.instantColumns().stream()
                                    .map(i -> table.name() + "."
                                            + table.columns().get(i).name())
                                    .collect(Collectors.joining(" or "))
                            + " has an instant near the hour that the session's time zone repeats. Only a TIMESTAMP in a temporary table"
                            + " can tell it from another, and none can hold these rows. Set time_zone to '+00:00'.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
            this.table = table.name();
        }
    }

    boolean isFixed() {
        return FIXED.matcher(name.equals("SYSTEM") ? systemName : name).matches();
    }

    /** Moves a time in UTC from before the server's records, so that {@link #LOCAL} gives its local time. Throws if that is not known. */
    String forServer(String utc) {
        if (utc.compareTo(LAST_UNKNOWN_DAY) > 0 || utc.startsWith("0000")) {
            return utc;
        }
        ShippedTexts.require(ZoneId.getAvailableZoneIds().contains(name));
        ZoneRules rules = ZoneId.of(name).getRules();
        LocalDateTime time = Times.timestamp(utc);
        LocalDateTime local =
                time.plusSeconds(rules.getOffset(time.toInstant(ZoneOffset.UTC)).getTotalSeconds());
        ShippedTexts.require(rules.getValidOffsets(local).size() == 1);
        return Times.format(local.minusSeconds(rules.getOffset(FIRST_KNOWN).getTotalSeconds()));
    }

    /** A load that fails with a {@link RepeatedHour} unless its columns, which may be {@code TIMESTAMP}s, keep the table's instants apart. */
    static Stage.Load watching(Stage.Load load, ShippedTable table, boolean hasTimestamps, Probe probe) {
        Set<String> hours = new HashSet<>();
        return table.instantColumns().isEmpty()
                ? load
                : new Stage.Load() {
                    @Override
                    public void add(@Nullable String[] row) throws SQLException {
                        if (hasTimestamps) {
                            requireTimestamps(row, table);
                        }
                        for (int column : hasTimestamps ? Set.<Integer>of() : table.instantColumns()) {
                            String utc = row[column];
                            if (utc != null && !utc.startsWith("0000")) {
                                hours.add("\"" + utc.substring(0, HOUR_LENGTH) + ":00:00\"");
                            }
                        }
                        load.add(row);
                    }

                    @Override
                    public long heldCharacters() {
                        return load.heldCharacters();
                    }

                    @Override
                    public Sql finish(Sql guard) throws SQLException {
                        if (!hours.isEmpty() && isPutBackNear(hours, probe)) {
                            throw new RepeatedHour(table);
                        }
                        return load.finish(guard);
                    }
                };
    }

    /** A {@code TIMESTAMP} holds only some years. */
    private static void requireTimestamps(@Nullable String[] row, ShippedTable table) throws RepeatedHour {
        for (int i = 0; i < row.length; i++) {
            String utc = row[i];
            if (utc != null
                    && table.columns().get(i).lack() == Host.Lack.INSTANT
                    && !utc.startsWith("0000")
                    && (utc.compareTo("1970-01-01 00:00:01") < 0 || utc.compareTo("2038-01-19") > 0)) {
                throw new RepeatedHour(table);
            }
        }
    }

    /** No zone puts its clocks back by more than two hours. */
    private static boolean isPutBackNear(Set<String> hours, Probe probe) throws SQLException {
        String question =
                "SELECT 1 FROM JSON_TABLE('[%s]', '$[*]' COLUMNS (h DATETIME PATH '$')) AS hours WHERE h < '9999-12-31' AND TIMESTAMPDIFF(MINUTE, %s, %s) < 300 LIMIT 1"
                        .formatted(
                                String.join(",", hours),
                                LOCAL.replace("{0}", "(h - INTERVAL 2 HOUR)"),
                                LOCAL.replace("{0}", "(h + INTERVAL 3 HOUR)"));
        return !probe.run(Addition.DEFINITION, RemoteQuery.of(question, List.of()), Probe::text)
                .isEmpty();
    }
}

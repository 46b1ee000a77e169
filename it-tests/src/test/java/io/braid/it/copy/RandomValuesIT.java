package io.braid.it.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.OnServers;
import io.braid.it.PlanLog;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;

/** The commonest getters on many values: numbers of every length, and times around each change of a zone's clocks. */
class RandomValuesIT {
    // Summer time; summer time of half an hour; a day that was skipped; an offset with seconds until 1972.
    private static final List<String> ZONES =
            List.of("Europe/Berlin", "Australia/Lord_Howe", "Pacific/Apia", "Africa/Monrovia");

    private final TimeZone usualZone = TimeZone.getDefault();
    private final Random random = new Random(1);

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(usualZone);
    }

    @OnServers
    void agreeWithTheVendorInEachDefaultZone(Target target) throws SQLException {
        String sql = "SELECT * FROM readings ORDER BY id";
        for (String zone : ZONES) {
            TimeZone.setDefault(TimeZone.getTimeZone(zone));
            try (Database database = target.database(
                            "CREATE TABLE readings (id INT, whole BIGINT, fraction DECIMAL(30, 4), taken %s(6))"
                                    .formatted(target.choose("TIMESTAMP", "DATETIME")),
                            insert(ZoneId.of(zone)));
                    PlanLog log = PlanLog.open()) {
                assertThat(Sql.query(database.braid("braid.threshold", "0"), sql, RandomValuesIT::values))
                        .as(zone)
                        .containsExactlyElementsOf(Sql.query(database.stock(), sql, RandomValuesIT::values));
                assertThat(log.last()).contains("\nScan ");
            }
        }
    }

    private String insert(ZoneId zone) {
        List<String> rows = new ArrayList<>();
        for (ZoneOffsetTransition change : zone.getRules().getTransitions()) {
            for (int hours : new int[] {1, 2, 24, 72, 2_000, 200_000}) {
                LocalDateTime time = change.getDateTimeBefore()
                        .plusSeconds(random.nextLong(-3_600L * hours, 3_600L * hours))
                        .plusNanos(random.nextBoolean() ? 0 : random.nextInt(1_000_000) * 1_000L);
                String fraction =
                        BigDecimal.valueOf(ofAnyLength(), random.nextInt(5)).toPlainString();
                rows.add("(%d, %d, %s, '%s')".formatted(rows.size(), ofAnyLength(), fraction, time));
            }
        }
        return "INSERT INTO readings VALUES " + String.join(", ", rows);
    }

    private long ofAnyLength() {
        return random.nextLong() >> random.nextInt(Long.SIZE);
    }

    private static List<String> values(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            rows.add(result.getLong("whole") + " " + result.getBigDecimal("fraction") + " " + taken(result));
        }
        return rows;
    }

    /** Connector/J refuses a time that the clocks skipped. */
    private static String taken(ResultSet row) {
        try {
            return row.getTimestamp("taken").toInstant().toString();
        } catch (SQLException e) {
            return e.getSQLState();
        }
    }
}

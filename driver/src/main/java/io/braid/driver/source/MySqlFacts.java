package io.braid.driver.source;

import io.braid.driver.vendor.RemoteQuery;
import io.braid.rewriter.Declined;
import io.braid.rewriter.analysis.TableNames;
import io.braid.rewriter.facts.Estimate;
import io.braid.rewriter.facts.KeyType;
import io.braid.rewriter.facts.TableFacts;
import io.braid.rewriter.hint.SnapshotMode;
import io.braid.rewriter.lex.Lexer;
import io.braid.rewriter.lex.LexicalRules;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.Identifier;
import io.braid.rewriter.syntax.Name;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Facts from the optimizer and the catalog of MySQL or MariaDB. */
final class MySqlFacts extends SourceFacts {
    private static final Pattern ENGINE = Pattern.compile("\n\\) ENGINE=(\\w+)");
    private static final Pattern PRIMARY_KEY =
            Pattern.compile("\n  PRIMARY KEY \\((`(?:[^`]|``)+`|\"(?:[^\"]|\"\")+\"|[\\w$]+)[,)]");
    private static final Pattern VIEW_QUERY = Pattern.compile("(?s) VIEW .*? AS (.*)");
    private static final int NO_SUCH_TABLE = 1146;
    private static final int FEW_ROWS = 16;
    private static final int TYPICAL_ROW_BYTES = 100;
    // Measured: a pair that is tested in the join buffer, and one whose row is read from the table or an index.
    private static final double BUFFERED_PAIR_SECONDS = 30e-9;
    private static final double READ_PAIR_SECONDS = 80e-9;
    // The scale that marks a FLOAT or DOUBLE with no fixed decimals, and their default widths.
    private static final int FLOATING_SCALE = 31;
    private static final Set<Integer> FLOATING_PRECISIONS = Set.of(12, 22);

    private final MySqlSession session;

    /** One line of {@code EXPLAIN}; {@code kept} is the share of its rows that pass the conditions. */
    private record Step(int select, boolean dependent, String access, double rows, double kept, String extra) {}

    MySqlFacts(Probe probe, MySqlSession session) {
        super(probe);
        this.session = session;
    }

    @Override
    public Estimate estimate(Sql query) throws SQLException, Declined {
        List<Step> steps = explain(query);
        Map<Integer, Double> rowsBySelect = new HashMap<>();
        double joinSeconds = 0;
        double mostRows = 1;
        for (Step step : steps) {
            // A dependent subquery runs for each row of one of the queries before it.
            double runs = step.dependent ? mostRows : 1;
            Double before = rowsBySelect.get(step.select);
            if (before != null || step.dependent) {
                joinSeconds += runs
                        * (before == null ? 1 : step.dependent ? before : Estimate.costly(before))
                        * (step.dependent ? step.rows : Estimate.costly(step.rows))
                        * (step.extra.contains("join buffer") ? BUFFERED_PAIR_SECONDS : READ_PAIR_SECONDS);
            }
            double after = (before == null ? 1 : before) * Math.max(1, step.rows * step.kept);
            rowsBySelect.put(step.select, after);
            mostRows = step.dependent ? mostRows : Math.max(mostRows, after);
        }
        double rows = rowsBySelect.values().stream()
                .mapToDouble(Double::doubleValue)
                .max()
                .orElse(0);
        boolean fullScan = steps.size() == 1
                && steps.get(0).access.matches("ALL|index")
                && !steps.get(0).extra.matches(".*(filesort|temporary).*");
        return new Estimate(
                rows,
                rows * (rows < FEW_ROWS ? TYPICAL_ROW_BYTES : widestRow(query)),
                joinSeconds,
                fullScan,
                false,
                Set.of(),
                "");
    }

    @Override
    public List<Long> estimateRows(List<Sql> scans) throws SQLException, Declined {
        Long[] rows = new Long[scans.size()];
        Arrays.fill(rows, 0L);
        for (Step step : explain(Sql.join(" UNION ALL ", scans))) {
            if (step.select >= 1 && step.select <= rows.length) {
                rows[step.select - 1] = (long) step.rows;
            }
        }
        return List.of(rows);
    }

    /** {@code SHOW CREATE TABLE} is the one statement that sees a temporary table in front of a stored one. */
    @Override
    public @Nullable TableFacts table(Name name) throws SQLException, Declined {
        session.requireNoRowLimit();
        String definition;
        try {
            definition = String.valueOf(probe.run(RemoteQuery.of("SHOW CREATE TABLE " + name, List.of()), Probe::text)
                    .get(0)
                    .get(1));
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_SUCH_TABLE) {
                return null;
            }
            throw probe.declineOrThrow(e);
        }
        boolean isTable = definition.startsWith("CREATE TABLE") || definition.startsWith("CREATE TEMPORARY");
        String view = isTable ? null : group(VIEW_QUERY, definition);
        String whyPrivate = definition.startsWith("CREATE TEMPORARY")
                ? "is temporary"
                : isTable || view != null ? null : "is not a table";
        String key = group(PRIMARY_KEY, definition);
        return new TableFacts(
                name.toString(),
                name.toString(),
                view,
                whyPrivate,
                view != null || "InnoDB".equals(group(ENGINE, definition)),
                key == null ? null : new Identifier(key).value(),
                List.of(),
                List.of(),
                "");
    }

    @Override
    public long size(Name name) throws SQLException, Declined {
        return (long) statistic("DATA_LENGTH", List.of(name));
    }

    @Override
    public void requireHarmless(Set<String> functions) throws SQLException, Declined {
        String marks = String.join(", ", Collections.nCopies(functions.size(), "?"));
        List<List<@Nullable String>> stored = probe.rows(
                "SELECT ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_TYPE = 'FUNCTION' AND LOWER(ROUTINE_NAME) IN ("
                        + marks + ") LIMIT 1",
                functions.toArray(String[]::new));
        if (!stored.isEmpty()) {
            throw new Declined("the stored function " + stored.get(0).get(0) + " may have side effects");
        }
    }

    @Override
    public void requireComparable(KeyType type) throws SQLException, Declined {
        Declined.unless(
                type != KeyType.INSTANT || session.hasFixedOffset(),
                "TIMESTAMP values repeat when the session's clocks go back (set time_zone to an offset)");
    }

    @Override
    public int spareConnections() throws SQLException, Declined {
        return session.spareConnections();
    }

    @Override
    public boolean canHoldSnapshot() throws SQLException, Declined {
        return session.canHoldSnapshot();
    }

    @Override
    void requireShareableSession(SnapshotMode mode, boolean hinted) throws SQLException, Declined {
        session.requireShareable(mode, hinted);
    }

    @Override
    KeyType keyType(ResultSetMetaData metaData, int column) throws SQLException {
        String name = metaData.getColumnTypeName(column).toUpperCase(Locale.ROOT);
        int scale = metaData.getScale(column);
        return switch (name.replace(" UNSIGNED", "")) {
            // The drivers turn TINYINT(1) into a boolean.
            case "TINYINT" ->
                metaData.getColumnType(column) == Types.BIT || metaData.getColumnType(column) == Types.BOOLEAN
                        ? KeyType.OTHER
                        : KeyType.INTEGER;
            case "SMALLINT", "MEDIUMINT", "INT", "INTEGER" -> KeyType.INTEGER;
            case "BIGINT" -> name.endsWith("UNSIGNED") ? KeyType.DECIMAL : KeyType.INTEGER;
            case "DECIMAL" -> KeyType.DECIMAL;
            // With fixed decimals, the server compares floats only to that many.
            case "FLOAT", "DOUBLE" ->
                scale == FLOATING_SCALE || (scale == 0 && FLOATING_PRECISIONS.contains(metaData.getPrecision(column)))
                        ? KeyType.FLOAT
                        : KeyType.OTHER;
            case "DATE" -> KeyType.DATE;
            case "DATETIME" -> KeyType.TIMESTAMP;
            case "TIMESTAMP" -> KeyType.INSTANT;
            default -> KeyType.OTHER;
        };
    }

    private List<Step> explain(Sql query) throws SQLException, Declined {
        return probe.ask(new RemoteQuery(Sql.format("EXPLAIN %s", query), probe.binder()), result -> {
            ResultSetMetaData columns = result.getMetaData();
            boolean hasFiltered = columns.getColumnLabel(Math.max(1, columns.getColumnCount() - 1))
                    .equals("filtered");
            List<Step> steps = new ArrayList<>();
            while (result.next()) {
                double filtered = hasFiltered ? result.getDouble("filtered") : 0;
                // MariaDB adds a share to the count when it uses a rowid filter: "12 (3%)".
                String rows = Objects.requireNonNullElse(result.getString("rows"), "0")
                        .replaceFirst(" .*", "");
                steps.add(new Step(
                        result.getInt("id"),
                        String.valueOf(result.getString("select_type")).startsWith("DEPENDENT"),
                        String.valueOf(result.getString("type")),
                        Double.parseDouble(rows),
                        filtered > 0 ? filtered / 100 : 1,
                        String.valueOf(result.getString("Extra"))));
            }
            return steps;
        });
    }

    private double widestRow(Sql query) throws SQLException, Declined {
        LexicalRules rules =
                new LexicalRules(LexicalRules.Family.MYSQL, session.vendor().backslashEscapes());
        return Math.max(
                TYPICAL_ROW_BYTES,
                statistic(
                        "AVG_ROW_LENGTH",
                        TableNames.in(Lexer.lex(query.text(), rules, true).all())));
    }

    /** The greatest value of a statistic among these tables. The server looks a table up quickly only by its whole name. */
    private double statistic(String column, List<Name> tables) throws SQLException, Declined {
        List<String> lookups = new ArrayList<>(List.of("SELECT 0"));
        List<String> values = new ArrayList<>();
        for (Name table : tables) {
            Identifier schema = table.qualifier();
            lookups.add("SELECT " + column + " FROM information_schema.TABLES WHERE TABLE_NAME = ? AND TABLE_SCHEMA = "
                    + (schema == null ? "DATABASE()" : "?"));
            values.add(table.last().value());
            if (schema != null) {
                values.add(schema.value());
            }
        }
        return probe.rows(String.join(" UNION ALL ", lookups), values.toArray(String[]::new)).stream()
                .map(row -> row.get(0))
                .filter(Objects::nonNull)
                .mapToDouble(Double::parseDouble)
                .max()
                .orElse(0);
    }

    private static @Nullable String group(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? matcher.group(1) : null;
    }
}

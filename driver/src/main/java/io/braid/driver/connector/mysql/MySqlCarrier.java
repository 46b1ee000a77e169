package io.braid.driver.connector.mysql;

import io.braid.driver.connector.ShippedTexts;
import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.dialect.mysql.MySqlHostSyntax;
import io.braid.rewriter.dialect.mysql.MySqlMeaning;
import io.braid.rewriter.federation.model.Host.ShippedColumn;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Times;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.spi.Carrier;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Groups as one JSON constant under {@code JSON_TABLE}. */
record MySqlCarrier(MySqlMetadata metadata) implements Carrier {
    private static final Pattern INTEGER = Pattern.compile("(TINY|SMALL|MEDIUM|BIG)?INT(EGER)?( UNSIGNED)?");
    private static final Pattern WITHIN_UNICODE = Pattern.compile("(utf8(mb[34])?|latin1|ascii)_\\w+");
    private static final Pattern ZERO_FILLED = Pattern.compile("0\\d.*");
    // The drivers call an ENUM a CHAR, until it has passed through IFNULL. MariaDB's INET6 and UUID pass for texts, but
    // are more coercible than any.
    private static final String ABOUT_COLUMN =
            "COLLATION(v.%1$s), COERCIBILITY(v.%1$s) <= COERCIBILITY(''), IFNULL(v.%1$s, v.%1$s), v.%1$s";
    private static final int ANSWERS = 4;

    @Override
    public Table tableLike(Sql query) throws SQLException, Declined {
        MySqlSettings settings = metadata.session().settings();
        Declined.unless(
                settings.isUnicode() && MySqlMeaning.isUsualMode(settings.get("sql_mode")),
                "under this session's settings, a value could change on its way back");
        Probe probe = metadata.probe();
        Sql empty = metadata.forDescription(Sql.format("%s LIMIT 0", query));
        ResultSetMetaData result =
                probe.ask(Addition.DEFINITION, new RemoteQuery(empty, probe.bindings()), ResultSet::getMetaData);
        StringJoiner about = new StringJoiner(", ");
        for (int column = 1; column <= result.getColumnCount(); column++) {
            about.add(ABOUT_COLUMN.formatted(result.getColumnLabel(column)));
        }
        SessionZone zone = new SessionZone(settings.get("time_zone"), settings.get("system_time_zone"));
        List<@Nullable ShippedColumn> found = probe.ask(
                Addition.DEFINITION,
                new RemoteQuery(
                        Sql.format("SELECT " + about + " FROM (SELECT 1) one LEFT JOIN (%s) v ON TRUE", empty),
                        probe.bindings()),
                answers -> {
                    answers.next();
                    List<@Nullable ShippedColumn> forms = new ArrayList<>();
                    for (int column = 1; column <= result.getColumnCount(); column++) {
                        forms.add(column(answers, (column - 1) * ANSWERS + 1, zone));
                    }
                    return forms;
                });
        List<ShippedColumn> columns = found.stream().filter(Objects::nonNull).toList();
        Declined.unless(columns.size() == found.size(), "a value of one of its types cannot be sent back");
        long packet = Long.parseLong(settings.get("max_allowed_packet"));
        return rows -> holding(columns, rows, packet);
    }

    @Override
    public String count(String partial) {
        return syntax().count(partial);
    }

    @Override
    public String sum(String partial, DescribedColumn term) {
        return syntax().sum(partial, Type.of(Type.Kind.NUMERIC));
    }

    @Override
    public boolean computesPastTypes() {
        return true;
    }

    private HostSyntax syntax() {
        return new MySqlHostSyntax(metadata.session().dialect().isMariaDb());
    }

    /** Its type is that which it has in a table of groups, where MySQL makes a short integer an {@code INT}. */
    private static @Nullable ShippedColumn column(ResultSet answers, int first, SessionZone zone) throws SQLException {
        ResultSetMetaData result = answers.getMetaData();
        int column = first + ANSWERS - 1;
        String name = result.getColumnTypeName(column).toUpperCase(Locale.ROOT);
        String collation = answers.getString(first);
        String label = result.getColumnLabel(column);
        boolean isFlag = result.getColumnType(column) == Types.BIT || result.getColumnType(column) == Types.BOOLEAN;
        if (INTEGER.matcher(name).matches() && !isFlag) {
            return new ShippedColumn(label, Type.BIGINT, name, null, null, UnaryOperator.identity(), null);
        }
        ShippedColumn form = name.equals("CHAR") && name.equalsIgnoreCase(result.getColumnTypeName(first + 2))
                ? new ShippedColumn(
                        label,
                        Type.TEXT,
                        "CHAR(" + result.getPrecision(column) + ")",
                        collation,
                        null,
                        UnaryOperator.identity(),
                        null)
                : MySqlHostTypes.computed(result, column, collation, zone);
        if (form == null || form.collation() == null) {
            return form;
        }
        // A long text may be one of MariaDB's documents.
        return WITHIN_UNICODE.matcher(collation).matches()
                        && answers.getBoolean(first + 1)
                        && !form.declaration().equals("LONGTEXT")
                ? form
                : null;
    }

    private static Sql holding(List<ShippedColumn> columns, List<@Nullable String[]> rows, long packet)
            throws Declined {
        StringBuilder json = new StringBuilder("[");
        for (@Nullable String[] row : rows) {
            for (int i = 0; i < row.length; i++) {
                String text = row[i];
                Declined.unless(
                        text == null || arrivesWhole(text, columns.get(i).type()),
                        "a group has a date that does not exist, or a number with leading zeros");
            }
            ShippedTexts.appendJson(json.append(json.length() > 1 ? "," : ""), row);
        }
        String constant = MySqlDialect.string(json.append(']').toString());
        Declined.unless(constant.length() < packet / 2, "its groups need more than max_allowed_packet");
        return JsonTable.subquery(columns, List.of(Sql.of(constant)));
    }

    private static boolean arrivesWhole(String text, Type type) {
        if (!type.isTime()) {
            return type.isText() || !ZERO_FILLED.matcher(text).matches();
        }
        try {
            return LocalDate.parse(text.substring(0, Times.DATE_LENGTH)).getYear() > 0;
        } catch (DateTimeException invalid) {
            return false;
        }
    }
}

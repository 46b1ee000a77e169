package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Implication.Scale;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The images of PostgreSQL's values: doubles where those keep the order, and otherwise texts. */
final class PostgresImages {
    static final Scale ADDRESSES = new Scale("addresses", null);
    /** Texts of at most 63 hexadecimal digits. */
    static final Scale BYTES = new Scale("bytes", "\"C\"");
    /** An interval's length as it compares. Its epoch would count a year as 365.25 days, and not 360. */
    static final String SECONDS = "(date_part('epoch', ($1)::interval) - 453600 * date_part('year', ($1)::interval))";

    private static final Scale INSTANTS = new Scale("instants", null);
    private static final Scale LOCAL_TIMES = new Scale("local times", null);
    private static final Set<String> TEXTS = Set.of("text", "varchar", "bpchar");
    // Where the clocks change, a local time that is at or after an instant can read earlier than that instant does.
    private static final String EARLIEST_LOCAL =
            "least(($1)::timestamp, (($1) - interval '24 h')::timestamp + interval '24 h',"
                    + " (($1) + interval '24 h')::timestamp - interval '24 h')";

    private PostgresImages() {}

    static List<Implication> ordered(
            Expression lesser, DescribedColumn a, Expression greater, DescribedColumn b, Phrasings.Operands operands)
            throws SQLException, Declined {
        boolean mayFail =
                Stream.of(a.type(), b.type()).anyMatch(type -> type == KeyType.DECIMAL || type == KeyType.DATE);
        if (a.type().isNumber() && b.type().isNumber()) {
            return both(lesser, greater, "($1)::float8", Scale.NUMBERS, mayFail);
        }
        if (a.type().isTime() && b.type().isTime()) {
            return times(lesser, a.type() == KeyType.INSTANT, greater, b.type() == KeyType.INSTANT, mayFail);
        }
        if (a.type() == KeyType.ADDRESS && b.type() == KeyType.ADDRESS) {
            return List.of(Implication.of(address(lesser), address(greater), ADDRESSES, true));
        }
        if (isText(a) && isText(b)) {
            return texts(lesser, greater, List.of(a.typeName(), b.typeName()), collation(lesser, greater, operands));
        }
        return switch (a.typeName().equals(b.typeName()) ? a.typeName() : "") {
            case "time", "timetz" ->
                both(lesser, greater, "date_part('epoch', $1)", new Scale(a.typeName(), null), false);
            // Rounded, as two forms of one length may differ in their last bits.
            case "interval" ->
                both(lesser, greater, "round(" + SECONDS + " + 0.123456789)", new Scale("intervals", null), false);
            case "bytea" -> List.of(Implication.of(bytes(lesser), bytes(greater), BYTES, false));
            case "uuid" ->
                List.of(Implication.of(
                        bytes(lesser.in("uuid_send($1)")), bytes(greater.in("uuid_send($1)")), BYTES, false));
            default -> throw Phrasings.incomparable(a, b);
        };
    }

    static boolean isText(DescribedColumn column) {
        return TEXTS.contains(column.typeName());
    }

    static String epoch(boolean ofInstant) {
        return "date_part('epoch', ($1)::" + (ofInstant ? "timestamptz)" : "timestamp)");
    }

    /** Addresses order by family and then by network. IPv4 goes below zero; IPv6 is read as a hexadecimal double. */
    static Expression address(Expression value) {
        return value.in("CASE family($1) WHEN 4 THEN (network($1) - '255.255.255.255'::inet - 1)::float8"
                + " ELSE ('0x' || encode(substring(inet_send(network($1)) FROM 5), 'hex'))::float8 END");
    }

    static Expression lastAddress(Expression network) {
        return address(network.in("set_masklen(broadcast($1), -1)"));
    }

    static Expression bytes(Expression value) {
        return value.in("(left(encode($1, 'hex'), 62) COLLATE \"C\")");
    }

    /** The one under which two texts compare. */
    static String collation(Expression a, Expression b, Phrasings.Operands operands) throws SQLException, Declined {
        String collation = operands.overNoRows(Expression.format("pg_collation_for(max($1) || max($2))", a, b))
                .get(0);
        if (collation == null) {
            throw new Declined("the collations of " + a + " and " + b + " conflict");
        }
        return collation;
    }

    /** A local time that is compared with an instant may also be compared with local times, so it gets both scales. */
    private static List<Implication> times(
            Expression lesser, boolean lesserIsInstant, Expression greater, boolean greaterIsInstant, boolean mayFail) {
        List<Implication> all = new ArrayList<>();
        if (lesserIsInstant || greaterIsInstant) {
            all.addAll(both(lesser, greater, epoch(true), INSTANTS, mayFail || lesserIsInstant != greaterIsInstant));
        }
        if (!lesserIsInstant || !greaterIsInstant) {
            all.addAll(both(
                    lesserIsInstant ? lesser.in(EARLIEST_LOCAL) : lesser,
                    greater,
                    epoch(false),
                    LOCAL_TIMES,
                    mayFail || !all.isEmpty()));
        }
        return all;
    }

    /** A {@code char(n)} ignores the last spaces of a {@code varchar} too, but not those of a {@code text}. */
    private static List<Implication> texts(
            Expression lesser, Expression greater, List<String> types, String collation) {
        String template = types.contains("bpchar") && !types.contains("text")
                ? "(($1)::bpchar::text COLLATE $2)"
                : "(($1)::text COLLATE $2)";
        Expression name = Expression.text(collation);
        return List.of(Implication.of(
                Expression.format(template, lesser, name),
                Expression.format(template, greater, name),
                new Scale("texts", collation),
                false));
    }

    private static List<Implication> both(
            Expression lesser, Expression greater, String image, Scale scale, boolean mayFail) {
        return List.of(Implication.of(lesser.in(image), greater.in(image), scale, mayFail));
    }
}

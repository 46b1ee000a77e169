package io.braid.rewriter.dialect.postgres;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Term;
import java.security.Key;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PostgreSQL's ways to write a range condition: its range types, networks, {@code OVERLAPS}, prefixes and differences. */
final class PostgresPhrasings implements Phrasings {
    private static final Set<String> WORDS =
            Set.of("<<", "<<=", ">>", ">>=", "&&", "@>", "<@", "^@", "overlaps", "ilike");
    private static final Pattern RANGE_TYPE = Pattern.compile("(int4|int8|num|ts|tstz|date)(multi)?range");
    private static final Set<String> SORTED_TYPES =
            Set.of("bool", "bytea", "interval", "macaddr", "money", "oid", "time", "timetz", "uuid");
    // What comes before a pattern's first wildcard or escape. A char(n) loses its last spaces as it becomes text.
    private static final String FIXED_START =
            "rtrim(split_part(split_part(split_part(($1)::text, '%', 1), '_', 1), chr(92), 1))";

    @Override
    public Set<String> rangeWords() {
        return WORDS;
    }

    @Override
    public Set<String> differenceWords() {
        return Set.of();
    }

    @Override
    public List<Implication> ordered(Expression lesser, Expression greater, Operands operands)
            throws SQLException, Declined {
        return PostgresImages.ordered(lesser, operands.type(lesser), greater, operands.type(greater), operands);
    }

    @Override
    public List<Implication> implied(Term condition, Operands operands) throws SQLException, Declined {
        for (String operator : WORDS) {
            List<Term> sides = condition.sidesOf(operator);
            if (!sides.isEmpty() && operands.areApart(Expression.of(sides.get(0)), Expression.of(sides.get(1)))) {
                Expression left = Expression.of(sides.get(0));
                Expression right = Expression.of(sides.get(1));
                return switch (operator) {
                    case "overlaps" -> overlaps(period(sides.get(0)), period(sides.get(1)), operands);
                    case "^@" -> startsWith(left, right, operands);
                    case "ilike" -> startsWithInAnyCase(left, right, operands);
                    case "&&" -> meet(left, right, operands);
                    case "<<", "<<=" -> inNetwork(left, right, operands);
                    case ">>", ">>=" -> inNetwork(right, left, operands);
                    case "<@" -> inRange(left, right, operands);
                    default -> inRange(right, left, operands);
                };
            }
        }
        return List.of();
    }

    /** In hexadecimal, all that starts with some bytes lies between their digits and those followed by a {@code g}. */
    @Override
    public List<Implication> startsWith(Expression text, Expression pattern, Operands operands)
            throws SQLException, Declined {
        requireTexts(text, pattern, operands);
        Expression low = PostgresImages.bytes(pattern.in("textsend(" + FIXED_START + ")"));
        return Implication.between(
                low,
                PostgresImages.bytes(text.in("textsend(($1)::text)")),
                low.in("($1 || 'g')"),
                PostgresImages.BYTES);
    }

    @Override
    public List<Implication> shifted(Expression lesser, Expression greater, Shift shift, Operands operands)
            throws SQLException, Declined {
        Term constant = shift.constant();
        return constant.spelling().matches("[\\d.]{1,30}")
                        && operands.type(lesser).type().isNumber()
                        && operands.type(greater).type().isNumber()
                ? new PostgresDifference(lesser, greater, constant, false)
                        .within(
                                lesser,
                                greater,
                                Expression.of(constant).in(shift.isNegative() ? "(-($1)::float8)" : "($1)::float8"),
                                shift.movesLesser(),
                                operands)
                : List.of();
    }

    @Override
    public Optional<Difference> difference(Term expression) {
        return PostgresDifference.of(expression);
    }

    /** Braid does not follow the conversions to {@code real} or to {@code timestamptz}, which can reorder values. */
    @Override
    public List<Expression> asCompared(List<Expression> arguments, Operands operands) throws SQLException, Declined {
        DescribedColumn first = operands.type(arguments.get(0));
        for (Expression argument : arguments) {
            DescribedColumn type = operands.type(argument);
            KeyType common = first.type().with(type.type());
            boolean isExact = common == KeyType.FLOAT
                    ? first.typeName().equals(type.typeName())
                    : common.isNumber() || common.isTime();
            if (!isExact) {
                throw Phrasings.incomparable(first, type);
            }
        }
        return arguments;
    }

    @Override
    public Optional<Key> equalKey(Expression own, Expression other, Operands operands) throws SQLException, Declined {
        DescribedColumn a = operands.type(own);
        DescribedColumn b = operands.type(other);
        String hash;
        if (a.type().isNumber() && b.type().isNumber()) {
            hash = "hashfloat8(($1)::float8)";
        } else if (a.type().isTime() && b.type().isTime()) {
            hash = "hashfloat8(" + PostgresImages.epoch(a.type() == KeyType.INSTANT || b.type() == KeyType.INSTANT)
                    + ")";
        } else if (PostgresImages.isText(a) && PostgresImages.isText(b)) {
            operands.requireComparable(KeyType.TEXT);
            hash = "hashtext(rtrim(($1)::text) COLLATE \"C\")";
        } else if (a.typeName().equals(b.typeName())) {
            hash = "hash_array(ARRAY[$1])";
        } else {
            throw Phrasings.incomparable(a, b);
        }
        return Optional.of(new Key(own.in(hash), other.in(hash)));
    }

    /** Off the search path, {@code citext} compares as text but still sorts in its own way. Its text divides the rows finely enough for both. */
    @Override
    public Partition partition(Expression key, Operands operands) throws SQLException, Declined {
        return operands.type(key).typeName().matches("(.*\\.)?\"?citext\"?")
                ? new Partition(key.in("(($1)::text COLLATE \"C\")"), false)
                : new Partition(asAggregated(key, operands), true);
    }

    @Override
    public Expression ifFinite(Expression image) {
        return image.in("nullif(nullif($1, 'NaN'), 'Infinity')");
    }

    @Override
    public Sql asTotal(Sql sum, DescribedColumn total) {
        return total.jdbcType() == Types.BIGINT ? Sql.format("CAST(%s AS bigint)", sum) : sum;
    }

    @Override
    public Expression asBits(Expression integer, Operands operands) throws SQLException, Declined {
        int type = operands.type(integer).jdbcType();
        Declined.unless(type == Types.INTEGER || type == Types.BIGINT, integer + " is no integer of 32 or 64 bits");
        return integer.in("($1)::int8");
    }

    @Override
    public Expression asAggregated(Expression value, Operands operands) throws SQLException, Declined {
        DescribedColumn column = operands.type(value);
        // To pgjdbc an enum is a VARCHAR.
        if (column.type() == KeyType.OTHER
                && column.jdbcType() != Types.VARCHAR
                && column.jdbcType() != Types.CHAR
                && !SORTED_TYPES.contains(column.typeName())) {
            throw Phrasings.unsorted(column);
        }
        return value;
    }

    private List<Implication> startsWithInAnyCase(Expression text, Expression pattern, Operands operands)
            throws SQLException, Declined {
        requireTexts(text, pattern, operands);
        Expression collation = Expression.text(PostgresImages.collation(text, pattern, operands));
        String lower = "lower(($1)::text COLLATE $2)";
        return startsWith(
                Expression.format(lower, text, collation), Expression.format(lower, pattern, collation), operands);
    }

    private static void requireTexts(Expression a, Expression b, Operands operands) throws SQLException, Declined {
        if (!PostgresImages.isText(operands.type(a)) || !PostgresImages.isText(operands.type(b))) {
            throw Phrasings.incomparable(operands.type(a), operands.type(b));
        }
        operands.requireComparable(KeyType.TEXT);
    }

    private static List<Implication> inNetwork(Expression address, Expression network, Operands operands)
            throws SQLException, Declined {
        return operands.type(address).type() != KeyType.ADDRESS
                        || operands.type(network).type() != KeyType.ADDRESS
                ? List.of()
                : Implication.between(
                        PostgresImages.address(network),
                        PostgresImages.address(address),
                        PostgresImages.lastAddress(network),
                        PostgresImages.ADDRESSES);
    }

    /** Two networks or two ranges have something in common. */
    private List<Implication> meet(Expression a, Expression b, Operands operands) throws SQLException, Declined {
        if (operands.type(a).type() == KeyType.ADDRESS && operands.type(b).type() == KeyType.ADDRESS) {
            return List.of(
                    Implication.of(
                            PostgresImages.address(a), PostgresImages.lastAddress(b), PostgresImages.ADDRESSES, true),
                    Implication.of(
                            PostgresImages.address(b), PostgresImages.lastAddress(a), PostgresImages.ADDRESSES, true));
        }
        return isRange(a, operands) && isRange(b, operands)
                ? overlap(ends(a, operands), ends(b, operands), operands)
                : List.of();
    }

    private List<Implication> inRange(Expression inner, Expression range, Operands operands)
            throws SQLException, Declined {
        if (!isRange(range, operands)) {
            return List.of();
        }
        if (!isRange(inner, operands)) {
            return overlap(List.of(inner, inner), ends(range, operands), operands);
        }
        // The empty range, whose ends are NULL, is in every other and in itself.
        return overlap(ends(inner, operands), ends(range, operands), operands).stream()
                .map(each -> each.opened(true, true))
                .toList();
    }

    private static boolean isRange(Expression value, Operands operands) throws SQLException, Declined {
        return RANGE_TYPE.matcher(operands.type(value).typeName()).matches();
    }

    /** Those of an empty range are NULL. NaN is the greatest number. */
    private static List<Expression> ends(Expression range, Operands operands) throws SQLException, Declined {
        boolean isNumeric = operands.type(range).typeName().matches("(int|num).*");
        String cast = isNumeric ? "::float8" : "";
        return List.of(
                range.in("CASE WHEN lower_inf($1) THEN '-infinity' ELSE lower($1)" + cast + " END"),
                range.in("CASE WHEN upper_inf($1) THEN '" + (isNumeric ? "NaN" : "infinity") + "' ELSE upper($1)" + cast
                        + " END"));
    }

    private static List<Expression> period(Term row) throws Declined {
        List<Term> ends = row.operandsOf("row");
        Declined.unless(ends.size() == 2, row.span() + " is not a period");
        return ends.stream().map(Expression::of).toList();
    }

    /** A period's ends may come in either order, and the second may be a length. With one NULL, it holds only if the other is in the other period. */
    private List<Implication> overlaps(List<Expression> a, List<Expression> b, Operands operands)
            throws SQLException, Declined {
        Set<String> types = new HashSet<>();
        for (Expression end : Stream.concat(a.stream(), b.stream()).toList()) {
            types.add(operands.type(end).typeName());
        }
        Declined.unless(
                Set.of("date", "timestamp", "timestamptz", "time", "interval").containsAll(types),
                "the ends of a period are of the types " + types);
        // The server takes the form for timestamptz unless another fits better.
        String type;
        if (types.contains("time")) {
            type = "time";
        } else {
            type = types.contains("timestamp") && !types.contains("timestamptz") ? "timestamp" : "timestamptz";
        }
        List<List<Expression>> periods = new ArrayList<>();
        for (List<Expression> period : List.of(a, b)) {
            Expression start = period.get(0).in("($1)::" + type);
            Expression end = operands.type(period.get(1)).typeName().equals("interval")
                    ? Expression.format("$1 + ($2)", start, period.get(1))
                    : period.get(1).in("($1)::" + type);
            periods.add(List.of(
                    Expression.format("least($1, $2)", start, end), Expression.format("greatest($1, $2)", start, end)));
        }
        return overlap(periods.get(0), periods.get(1), operands);
    }

    private List<Implication> overlap(List<Expression> a, List<Expression> b, Operands operands)
            throws SQLException, Declined {
        return Stream.concat(
                        ordered(b.get(0), a.get(1), operands).stream(), ordered(a.get(0), b.get(1), operands).stream())
                .map(Implication::thatMayFail)
                .toList();
    }
}

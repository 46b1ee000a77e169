package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.spi.Expression;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Implication.Scale;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Term;
import java.security.Key;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How MySQL and MariaDB compare values, and their ways to write a difference or a prefix. */
final class MySqlPhrasings implements Phrasings {
    static final Scale BYTES = new Scale("bytes", "binary");
    static final Scale TIMES = new Scale("times", null);

    // As a number a time is its digits, which zero dates have too. A date lacks the last six.
    static final String NUMBER = "(($1) + 0e0)";

    private static final Pattern TEXT =
            Pattern.compile("(var)?char|(tiny|medium|long)?text|enum|(var)?binary|(tiny|medium|long)?blob");

    private static final Pattern SHORT = Pattern.compile("time|year|bit|boolean|tinyint( unsigned)?|uuid|inet[46]");

    private final boolean isMariaDb;

    MySqlPhrasings(boolean isMariaDb) {
        this.isMariaDb = isMariaDb;
    }

    @Override
    public Set<String> rangeWords() {
        return Set.of();
    }

    @Override
    public Set<String> differenceWords() {
        return Set.of("timestampdiff", "datediff", "timediff");
    }

    @Override
    public List<Implication> ordered(Expression lesser, Expression greater, Operands operands)
            throws SQLException, Declined {
        DescribedColumn a = operands.type(lesser);
        DescribedColumn b = operands.type(greater);
        boolean mayFail = Stream.of(a, b)
                .anyMatch(
                        column -> column.type() == KeyType.DECIMAL || column.type() == KeyType.DATE || isText(column));
        if (isText(a) && isText(b)) {
            return List.of(Collation.of(lesser, greater, operands).ordered(lesser, greater));
        }
        if ((a.type().isNumber() || isText(a)) && (b.type().isNumber() || isText(b))) {
            return List.of(Implication.of(lesser.in(NUMBER), greater.in(NUMBER), Scale.NUMBERS, mayFail));
        }
        if ((a.type().isTime() || isText(a)) && (b.type().isTime() || isText(b))) {
            operands.requireComparable(a.type() == KeyType.INSTANT ? a.type() : b.type());
            // A text that is no date may compare as anything.
            return List.of(Implication.of(time(lesser, a), time(greater, b), TIMES, mayFail)
                    .opened(isText(a), isText(b)));
        }
        if (a.typeName().equals("time") && b.typeName().equals("time")) {
            return List.of(
                    Implication.of(lesser.in(NUMBER), greater.in(NUMBER), new Scale("times of day", null), false));
        }
        throw Phrasings.incomparable(a, b);
    }

    @Override
    public List<Implication> implied(Term condition, Operands operands) {
        return List.of();
    }

    @Override
    public List<Implication> startsWith(Expression text, Expression pattern, Operands operands)
            throws SQLException, Declined {
        // Beside a number, LEFT(…) would be read as one.
        if (!isText(operands.type(pattern))) {
            throw Phrasings.incomparable(operands.type(text), operands.type(pattern));
        }
        Collation collation = Collation.of(text, pattern, operands);
        Declined.unless(
                collation.hasPlainWeights(),
                "under the collation " + collation.name() + ", the texts that share a prefix need not stand together",
                "compare under a _bin, _general_ci or _0900_ai_ci collation");
        // MySQL's LOCATE goes by the collation of the text alone.
        Declined.unless(
                collation.isOfFirst() || !collation.areTexts(),
                text + " is compared under another collation than its own",
                "give both one collation");
        Expression low = collation.weights(
                pattern.in(
                        "RTRIM(REGEXP_SUBSTR(CONVERT($1 USING utf8mb4) COLLATE utf8mb4_bin, '^[-0-9A-Za-z +./:,@#=]*'))"),
                false,
                "");
        return Implication.between(
                low, collation.weights(text, collation.isOfFirst(), ""), low.in("RPAD($1, 32, X'FF')"), BYTES);
    }

    @Override
    public List<Implication> shifted(Expression lesser, Expression greater, Shift shift, Operands operands)
            throws SQLException, Declined {
        List<Term> interval = shift.constant().sidesOf("interval");
        boolean isInterval = !interval.isEmpty() && interval.get(1).spelling().matches("second|minute|hour|day|week");
        Term number = isInterval ? interval.get(0) : shift.constant();
        if (!number.spelling().matches(isInterval ? "\\d{1,9}" : "[\\d.]{1,30}")) {
            return List.of();
        }
        KeyType a = operands.type(lesser).type();
        KeyType b = operands.type(greater).type();
        boolean canSubtract = isInterval ? a.isTime() && b.isTime() : a.isNumber() && b.isNumber();
        return canSubtract
                ? new MySqlDifference(
                                lesser,
                                greater,
                                isInterval ? interval.get(1).spelling().toUpperCase(Locale.ROOT) : null,
                                false)
                        .within(
                                lesser,
                                greater,
                                Expression.of(number).in(NUMBER).in(shift.isNegative() ? "(-($1))" : "($1)"),
                                shift.movesLesser(),
                                operands)
                : List.of();
    }

    @Override
    public Optional<Difference> difference(Term expression) {
        return MySqlDifference.of(expression);
    }

    /** Beside a time, a text is read as one. */
    @Override
    public List<Expression> asCompared(List<Expression> arguments, Operands operands) throws SQLException, Declined {
        List<DescribedColumn> types = new ArrayList<>();
        for (Expression argument : arguments) {
            types.add(operands.type(argument));
        }
        boolean areTimes = types.stream().anyMatch(type -> type.type().isTime());
        List<Expression> compared = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            DescribedColumn type = types.get(i);
            if (!(areTimes ? type.type().isTime() || isText(type) : type.type().isNumber())) {
                throw Phrasings.incomparable(types.get(0), type);
            }
            compared.add(isText(type) ? arguments.get(i).in("CAST($1 AS DATETIME(6))") : arguments.get(i));
        }
        return compared;
    }

    /** The server indexes the columns of a derived table by itself, so only an expression needs a hash. */
    @Override
    public Optional<Key> equalKey(Expression own, Expression other, Operands operands) throws SQLException, Declined {
        DescribedColumn a = operands.type(own);
        DescribedColumn b = operands.type(other);
        if (isText(a) && isText(b)) {
            Declined.unless(
                    Collation.of(own, other, operands).isOfFirst(),
                    own + " is compared under another collation than its own",
                    "give both keys one collation");
        } else if (!(a.type().isNumber() && b.type().isNumber())
                && !(a.type().isTime()
                        && (a.type() == b.type() || (isMariaDb && b.type().isTime())))
                && !(a.typeName().equals(b.typeName()) && !a.hasFraction())) {
            throw Phrasings.incomparable(a, b);
        }
        Term typed = own.asTyped();
        String hash = "CRC32(($1) + 0)";
        return a.type() == KeyType.INTEGER
                        && b.type() == KeyType.INTEGER
                        && (typed == null || typed.columnName() == null)
                ? Optional.of(new Key(own.in(hash), other.in(hash)))
                : Optional.empty();
    }

    /** An {@code ENUM} or a {@code SET} sorts by its number, and a {@code TIMESTAMP} by its instant. */
    @Override
    public Expression asAggregated(Expression value, Operands operands) throws SQLException, Declined {
        DescribedColumn column = operands.type(value);
        if (!isText(column)) {
            operands.requireComparable(column.type());
            return value;
        }
        if (!Collation.of(value, value, operands).areTexts()) {
            throw Phrasings.unsorted(column);
        }
        return value.in("CONCAT($1)");
    }

    /** A sort reads {@code max_sort_length} bytes: of the weights on MySQL, and of the widest characters on MariaDB. */
    @Override
    public Optional<Expression> sortCheck(Expression value, Operands operands) throws SQLException, Declined {
        DescribedColumn column = operands.type(value);
        if (isText(column)) {
            Collation collation = Collation.of(value, value, operands);
            Declined.unless(
                    !isMariaDb || collation.hasOneLevel(),
                    "a sort may not see the accents or the case of " + value,
                    "give it a _ci or a _bin collation");
            return Optional.of(value.in("IF(GREATEST(4 * CHAR_LENGTH($1), LENGTH(WEIGHT_STRING(CONCAT($1)))) >= "
                    + collation.sortedBytes() + ", ~0 + CHAR_LENGTH($1), 0)"));
        }
        if (column.type() == KeyType.OTHER
                && !column.hasFraction()
                && !SHORT.matcher(column.typeName()).matches()) {
            throw Phrasings.unsorted(column);
        }
        return Optional.empty();
    }

    @Override
    public Optional<Expression> dateCheck(Expression value, Operands operands) throws SQLException, Declined {
        return operands.type(value).type().isTime()
                ? Optional.of(value.in("IF(($1) + INTERVAL 0 DAY <=> ($1), 0, ~0 + LENGTH($1))"))
                : Optional.empty();
    }

    @Override
    public Sql asTotal(Sql sum, DescribedColumn total) {
        DescribedColumn.Digits digits = total.digits();
        // An integer would be as wide as what it is cast from.
        return Sql.format(
                total.hasFraction()
                        ? "CAST(%s AS DECIMAL(" + digits.precision() + ", " + digits.scale() + "))"
                        : "CAST(CAST(%s AS DECIMAL(20)) AS SIGNED)",
                sum);
    }

    @Override
    public Expression asBits(Expression integer, Operands operands) throws SQLException, Declined {
        Declined.unless(
                operands.type(integer).typeName().matches("(small|medium|big)?int(eger)?( unsigned)?"),
                integer + " is no integer");
        return integer.in("($1)");
    }

    static Expression time(Expression value, DescribedColumn column) {
        if (isText(column)) {
            return value.in("(CAST($1 AS DATETIME(6)) + 0e0)");
        }
        return value.in(column.type() == KeyType.DATE ? NUMBER + " * 1e6" : NUMBER);
    }

    private static boolean isText(DescribedColumn column) {
        return TEXT.matcher(column.typeName()).matches();
    }
}

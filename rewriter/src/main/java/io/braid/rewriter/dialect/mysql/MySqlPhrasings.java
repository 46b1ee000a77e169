package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.spi.Column;
import io.braid.rewriter.spi.Implication;
import io.braid.rewriter.spi.Implication.Scale;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Expression;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How MySQL and MariaDB compare values, and their ways to write a difference or a prefix. */
final class MySqlPhrasings implements Phrasings {
    static final Scale BYTES = new Scale("bytes", "binary");
    static final Scale TIMES = new Scale("times", null);

    // As a number a time is its digits, which zero dates have too. A date lacks the last six.
    static final String NUMBER = "(($1) + 0e0)";

    private static final Pattern TEXT =
            Pattern.compile("(var)?char|(tiny|medium|long)?text|enum|(var)?binary|(tiny|medium|long)?blob");
    // Under these, the weights of a text start with those of its first ASCII characters.
    private static final Pattern PLAIN_WEIGHTS = Pattern.compile(
            "(utf8(mb[34])?|latin1|ascii)_((general|swedish|unicode(_520)?|0900_ai|uca1400_ai)_ci|(0900_)?bin)");
    private static final int MOST_COERCIBLE_TEXT = 4;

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
        return Set.of("timestampdiff", "datediff");
    }

    @Override
    public List<Implication> ordered(Expression lesser, Expression greater, Operands operands)
            throws SQLException, Declined {
        Column a = operands.type(lesser);
        Column b = operands.type(greater);
        boolean mayFail = Stream.of(a, b)
                .anyMatch(
                        column -> column.type() == KeyType.DECIMAL || column.type() == KeyType.DATE || isText(column));
        if (isText(a) && isText(b)) {
            return List.of(texts(lesser, greater, operands));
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
    public List<Implication> implied(Span condition, Operands operands) {
        return List.of();
    }

    @Override
    public List<Implication> startsWith(Expression text, Expression pattern, Operands operands)
            throws SQLException, Declined {
        List<@Nullable String> facts = operands.overNoRows(Expression.format(
                "COLLATION(CONCAT(MAX($1), MAX($2))), CHARSET(CONCAT(MAX($1), MAX($2)))", text, pattern));
        String collation = String.valueOf(facts.get(0));
        Declined.unless(
                PLAIN_WEIGHTS.matcher(collation).matches(),
                "under the collation " + collation + ", the texts that share a prefix need not stand together",
                "compare under a _bin, _general_ci or _0900_ai_ci collation");
        String weights = "LEFT(WEIGHT_STRING(CONVERT($1 USING " + facts.get(1) + ") COLLATE " + collation + "), 32)";
        Expression low = pattern.in(
                        "RTRIM(REGEXP_SUBSTR(CONVERT($1 USING utf8mb4) COLLATE utf8mb4_bin, '^[-0-9A-Za-z +./:,@#=]*'))")
                .in(weights);
        return Implication.between(low, text.in(weights), low.in("RPAD($1, 32, X'FF')"), BYTES);
    }

    @Override
    public Optional<Difference> difference(Span expression) {
        return MySqlDifference.of(expression);
    }

    /** Beside a time, a text is read as one. */
    @Override
    public List<Expression> asCompared(List<Expression> arguments, Operands operands) throws SQLException, Declined {
        List<Column> types = new ArrayList<>();
        for (Expression argument : arguments) {
            types.add(operands.type(argument));
        }
        boolean areTimes = types.stream().anyMatch(type -> type.type().isTime());
        List<Expression> compared = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            Column type = types.get(i);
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
        Column a = operands.type(own);
        Column b = operands.type(other);
        if (isText(a) && isText(b)) {
            Declined.unless(
                    texts(own, other, operands).lesser().image().equals(own.in("($1)")),
                    own + " is compared under another collation than its own",
                    "give both keys one collation");
        } else if (!(a.type().isNumber() && b.type().isNumber())
                && !(a.type().isTime()
                        && (a.type() == b.type() || (isMariaDb && b.type().isTime())))
                && !(a.typeName().equals(b.typeName()) && !a.hasFraction())) {
            throw Phrasings.incomparable(a, b);
        }
        Span typed = own.asTyped();
        String hash = "CRC32(($1) + 0)";
        return a.type() == KeyType.INTEGER
                        && b.type() == KeyType.INTEGER
                        && (typed == null || Name.column(typed) == null)
                ? Optional.of(new Key(own.in(hash), other.in(hash)))
                : Optional.empty();
    }

    static Expression time(Expression value, Column column) {
        return value.in(
                isText(column)
                        ? "(CAST($1 AS DATETIME(6)) + 0e0)"
                        : column.type() == KeyType.DATE ? NUMBER + " * 1e6" : NUMBER);
    }

    private static boolean isText(Column column) {
        return TEXT.matcher(column.typeName()).matches();
    }

    private static Implication texts(Expression lesser, Expression greater, Operands operands)
            throws SQLException, Declined {
        List<@Nullable String> facts = operands.overNoRows(Expression.format(
                "COLLATION(CONCAT(MAX($1), MAX($2))), CHARSET(CONCAT(MAX($1), MAX($2))), COLLATION(MAX($1)), COLLATION(MAX($2)),"
                        + " GREATEST(COERCIBILITY(MAX($1)), COERCIBILITY(MAX($2)))",
                lesser,
                greater));
        // MariaDB's INET6 and UUID pass for text, but have an order of their own.
        Declined.unless(
                Integer.parseInt(String.valueOf(facts.get(4))) <= MOST_COERCIBLE_TEXT,
                "Braid does not know the order of " + lesser + " and " + greater,
                "cast both to BINARY");
        String collation = String.valueOf(facts.get(0));
        String converted = collation.equals("binary")
                ? "CAST($1 AS BINARY)"
                : "(CONVERT($1 USING " + facts.get(1) + ") COLLATE " + collation + ")";
        return Implication.of(
                lesser.in(collation.equals(facts.get(2)) ? "($1)" : converted),
                greater.in(collation.equals(facts.get(3)) ? "($1)" : converted),
                collation.equals("binary") ? BYTES : new Scale("texts", collation),
                true);
    }
}

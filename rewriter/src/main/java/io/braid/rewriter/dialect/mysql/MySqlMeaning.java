package io.braid.rewriter.dialect.mysql;

import io.braid.rewriter.federation.bind.Exactness;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.Type.Kind;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * MySQL agrees with the typed tree on exact numbers, dates and logic, and on little else. It compares texts under collations, and reads
 * a time in the session's zone, so conditions on those can only be loosened.
 *
 * @param collation that of the texts which are shipped from another kind of source
 * @param isUnicode whether the session's character sets hold every character
 */
public record MySqlMeaning(MySqlDialect dialect, String sqlMode, String collation, boolean isUnicode)
        implements Meaning {
    // These change only writes and definitions, or else what this class takes into account.
    private static final Set<String> USUAL_MODES = Set.of("""
            ALLOW_INVALID_DATES ANSI ANSI_QUOTES ERROR_FOR_DIVISION_BY_ZERO IGNORE_BAD_TABLE_OPTIONS IGNORE_SPACE NO_AUTO_CREATE_USER
            NO_AUTO_VALUE_ON_ZERO NO_BACKSLASH_ESCAPES NO_DIR_IN_CREATE NO_ENGINE_SUBSTITUTION NO_FIELD_OPTIONS NO_KEY_OPTIONS
            NO_TABLE_OPTIONS NO_UNSIGNED_SUBTRACTION NO_ZERO_DATE NO_ZERO_IN_DATE ONLY_FULL_GROUP_BY PIPES_AS_CONCAT REAL_AS_FLOAT
            SIMULTANEOUS_ASSIGNMENT STRICT_ALL_TABLES STRICT_TRANS_TABLES TIME_TRUNCATE_FRACTIONAL TRADITIONAL""".split("\\s+"));
    // The tree would compute these at once, or reads them as something else.
    private static final Set<String> OTHER_TOKENS =
            Set.of("|| cast interval now current_date current_timestamp localtimestamp {".split(" "));
    private static final Pattern PLAIN_TYPES =
            Pattern.compile("(?s)(?!bit|year|set|float|(double|real)\\()(?!.*zerofill).*");
    private static final Pattern DATE = Pattern.compile("(?!0000)\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern DATE_AND_TIME = Pattern.compile(DATE + "( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");
    // Under these, two printable ASCII texts are equal only if they differ in no more than letter case and trailing
    // spaces.
    private static final Pattern PLAIN_COLLATIONS = Pattern.compile(
            "(utf8(mb[34])?|utf16(le)?|utf32|ucs2|ascii|latin[1257]|cp125[0167])_"
                    + "((general|unicode|unicode_520|0900|uca1400)(_nopad)?(_a[is])?_c[is]|(0900_|nopad_)?bin)|latin1_swedish_ci");
    // No zone is further from UTC.
    private static final Duration ANY_OFFSET = Duration.ofHours(16);

    /** Whether expressions and stored texts have their usual meanings under this {@code sql_mode}. */
    public static boolean isUsualMode(String sqlMode) {
        return sqlMode.isEmpty() || USUAL_MODES.containsAll(List.of(sqlMode.split(",", -1)));
    }

    /** In MySQL, a temporary table turns a year into a number, and gives each branch of a choice the same scale. */
    @Override
    public boolean agreesOnItem(Expr item) {
        boolean isChoice = item.is(Operator.CASE) && item.parts().anyMatch(Exactness::rescales);
        boolean hasYear = item.parts()
                .anyMatch(part -> part instanceof Expr.Call call
                        && call.is(Operator.EXTRACT)
                        && call.detail().equals("year"));
        return dialect.isMariaDb() || !(isChoice || hasYear);
    }

    @Override
    public boolean roundsQuotients() {
        return !dialect.isMariaDb();
    }

    @Override
    public boolean isExacting() {
        return true;
    }

    @Override
    public Optional<String> misread(Span text) {
        if (!isUsualMode(sqlMode)) {
            return Optional.of("anything under this sql_mode");
        }
        return isUnicode || isPrintableAscii(text.toString())
                ? new Mentions(text).firstOf(OTHER_TOKENS)
                : Optional.of("a text that is not ASCII");
    }

    @Override
    public boolean keepsBuiltIns(Span text) {
        return isUsualMode(sqlMode);
    }

    @Override
    public boolean agreesOnTerm(Term term, @Nullable Node parent) {
        if (term instanceof Term.Column name && name.mayBeString() && !quotesNames()) {
            return parent instanceof Term test
                    && test.operandsOf("=", "<>", "like", "not like").indexOf(term) == 1
                    && !term.span().text().contains("\\");
        }
        return !term.is(Term.Literal.Kind.NUMBER) || term.spelling().matches("[\\d.]+");
    }

    @Override
    public boolean agreesOnLiteral(String literal, Type type) {
        return switch (type.kind()) {
            case DATE -> DATE.matcher(literal).matches();
            case TIMESTAMP, TIMESTAMPTZ -> DATE_AND_TIME.matcher(literal).matches();
            default -> type.isCollated() || type.is(Kind.UUID);
        };
    }

    /** The driver decodes a text by its column's character set, and the local engine's are in UTF-8. */
    @Override
    public boolean agreesOnColumn(Catalog.StoredColumn column, Catalog source) throws SQLException {
        Catalog.Declared declared = column.declared();
        return declared == null
                || !(source.dialect() instanceof MySqlDialect)
                || (PLAIN_TYPES.matcher(declared.type()).matches()
                        && (declared.collation() == null || declared.collation().matches("(utf8|ascii).*")));
    }

    @Override
    public boolean agreesOnCall(Expr.Call call) {
        Type type = call.type();
        Type from = call.arguments().isEmpty() ? type : call.typeOf(0);
        return switch (call.operator()) {
            case AND, OR, NOT, IS_TRUTH, EXISTS, POSITION_IN_LIST -> true;
            case ILIKE -> isUnicode;
            // In a filter, the zero date of a NOT NULL column of its own is NULL.
            case IS_NULL -> !from.isTime() || isShipped(call.arguments().get(0));
            case EQUAL, NOT_EQUAL, ORDERED, IS_DISTINCT, IN_LIST, IN_QUERY, QUANTIFIED -> agreesOnOrder(from);
            case NEGATE -> type.isExact();
            case ARITHMETIC ->
                type.isExact()
                        && type.scale() <= MySqlDialect.MAX_SCALE
                        && call.name().matches("[-+*]");
            case WIDEN ->
                (from.isExact() && type.isExact())
                        || (from.isCollated() && type.isCollated())
                        || (from.is(Kind.DATE) && type.is(Kind.TIMESTAMP));
            case TO_FLOAT -> !from.is(Kind.REAL);
            case CASE, COALESCE -> type.isExact() || type.is(Kind.TEXT) || type.is(Kind.VARCHAR);
            case FUNCTION -> call.name().equals("abs") && type.is(Kind.NUMERIC);
            case EXTRACT -> agreesOnOrder(from) && call.detail().matches("year|quarter|month|day|hour|minute");
            case CONVERT ->
                call.arguments().get(0).is(Operator.EXTRACT) || (from.is(Kind.TIMESTAMP) && type.is(Kind.DATE));
            case AGGREGATE ->
                switch (call.name()) {
                    case "count" -> call.detail().isEmpty() || agreesOnEquality(from);
                    case "sum" -> from.isExact();
                    case "min", "max" -> agreesOnOrder(from);
                    default -> false;
                };
            default -> false;
        };
    }

    @Override
    public boolean agreesOnEquality(Type type) {
        return agreesOnOrder(type);
    }

    @Override
    public boolean agreesOnOrder(Type type) {
        return type.isExact()
                || type.is(Kind.BOOLEAN)
                || type.is(Kind.DOUBLE)
                || type.is(Kind.DATE)
                || type.is(Kind.TIMESTAMP);
    }

    @Override
    public boolean agreesOnText(Type type) {
        return type.isCollated() || type.is(Kind.UUID) || (agreesOnOrder(type) && !type.isFloat());
    }

    @Override
    public boolean computesConstants() {
        return true;
    }

    @Override
    public Type arithmeticOn(Type integer) {
        return Type.BIGINT;
    }

    @Override
    public boolean comparesBoundsAlike() {
        return true;
    }

    @Override
    public boolean sortsNullsFirst() {
        return true;
    }

    @Override
    public boolean sortsGroups() {
        return dialect.isMariaDb();
    }

    @Override
    public boolean knowsKeys() {
        return !dialect.isMariaDb() && sqlMode.contains("ONLY_FULL_GROUP_BY");
    }

    @Override
    public boolean infersDependencies() {
        return true;
    }

    @Override
    public boolean mergesByKeptTable() {
        return true;
    }

    @Override
    public boolean quotesNames() {
        return sqlMode.contains("ANSI_QUOTES");
    }

    @Override
    public Optional<Expr> loosen(Expr.Call comparison) {
        List<Expr> arguments = comparison.arguments();
        List<Expr> columns = arguments.stream()
                .map(Expr::unwidened)
                .filter(argument -> !(argument instanceof Expr.Constant))
                .toList();
        if (columns.size() != 1 || !(columns.get(0) instanceof Expr.Ref column)) {
            return Optional.empty();
        }
        List<String> values = arguments.stream()
                .flatMap(argument -> argument instanceof Expr.Constant constant
                        ? Stream.ofNullable(constant.value())
                        : Stream.empty())
                .map(Object::toString)
                .toList();
        boolean isFirst = arguments.get(0).unwidened().equals(column);
        if (comparison.is(Operator.EQUAL) || comparison.is(Operator.IN_LIST)) {
            if (column.type().is(Kind.UUID)) {
                return Optional.of(comparison);
            }
            return column.type().isCollated() && !values.isEmpty() ? isAmong(column, values, null) : Optional.empty();
        }
        // The tree takes a backslash for the escape.
        if (comparison.is(Operator.LIKE) && isFirst && !sqlMode.contains("NO_BACKSLASH_ESCAPES")) {
            return caseBlind("LIKE", comparison.detail(), column, values);
        }
        if (comparison.is(Operator.ORDERED)
                && arguments.get(isFirst ? 1 : 0) instanceof Expr.Constant bound
                && bound.value() instanceof OffsetDateTime time) {
            Expr wider = new Expr.Constant(bound.type(), isFirst ? time.plus(ANY_OFFSET) : time.minus(ANY_OFFSET));
            return Optional.of(Expr.call(
                    Operator.ORDERED, "<=", Type.BOOLEAN, isFirst ? column : wider, isFirst ? wider : column));
        }
        return Optional.empty();
    }

    @Override
    public Optional<Expr> isAmong(Expr.Ref text, List<String> keys, Catalog.@Nullable StoredColumn holder) {
        String own = collationOf(text.column());
        if (holder != null
                && own != null
                && own.equals(collationOf(holder))
                && keys.stream().allMatch(this::isPlainKey)) {
            // Its source compares as the server will, and may have an index.
            String list = keys.stream().map(MySqlDialect::string).collect(Collectors.joining(", ", " IN (", ")"));
            return Optional.of(Expr.verbatim(Type.BOOLEAN, List.of(text, Expr.verbatim(list))));
        }
        return hasPlainCollation(holder)
                ? caseBlind(
                        "IN", "", text, keys.stream().map(Type::withoutPadding).toList())
                : Optional.empty();
    }

    private Optional<Expr> caseBlind(String name, String detail, Expr.Ref text, List<String> values) {
        if (!hasPlainCollation(text.column())
                || values.isEmpty()
                || !values.stream().allMatch(this::isPlainKey)) {
            return Optional.empty();
        }
        Stream<Expr> constants =
                values.stream().map(value -> new Expr.Constant(Type.TEXT, value.toLowerCase(Locale.ROOT)));
        return Optional.of(new Expr.Call(
                Operator.CASE_BLIND,
                name,
                detail,
                Type.BOOLEAN,
                Stream.concat(Stream.of(text), constants).toList()));
    }

    private boolean hasPlainCollation(Catalog.@Nullable StoredColumn column) {
        return PLAIN_COLLATIONS.matcher(collation).matches()
                && PLAIN_COLLATIONS
                        .matcher(Objects.requireNonNullElse(collationOf(column), collation))
                        .matches();
    }

    /** Null unless it is one of MySQL's. */
    private static @Nullable String collationOf(Catalog.@Nullable StoredColumn column) {
        Catalog.Declared declared = column == null ? null : column.declared();
        return declared == null || declared.collationDefinition() != null ? null : declared.collation();
    }

    private static boolean isShipped(Expr value) {
        Expr.Ref stored = value instanceof Expr.Ref ref ? ref.stored() : null;
        return stored != null && ((Input.Table) stored.input().body()).catalog().name() != null;
    }

    /** The server sends a question mark for each character that the session's character set lacks. */
    private boolean isPlainKey(String text) {
        return isPrintableAscii(text) && isUsualMode(sqlMode) && (isUnicode || text.indexOf('?') < 0);
    }

    private static boolean isPrintableAscii(String text) {
        return text.chars().allMatch(c -> c >= ' ' && c <= '~');
    }
}

package io.braid.rewriter.federate.write;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.Declined;
import io.braid.rewriter.dialect.IlikeSyntax;
import io.braid.rewriter.dialect.warehouse.Warehouse;
import io.braid.rewriter.federate.bind.Comparisons;
import io.braid.rewriter.federate.model.Catalog;
import io.braid.rewriter.federate.model.Engine;
import io.braid.rewriter.federate.model.Expr;
import io.braid.rewriter.federate.model.Input;
import io.braid.rewriter.federate.model.Rel;
import io.braid.rewriter.federate.model.Source;
import io.braid.rewriter.federate.model.Type;
import io.braid.rewriter.syntax.From;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a query for one engine, or declines if that engine has no form for some part of it. A subquery's columns that
 * nothing uses are left out, so each query's expressions are written before its {@code FROM}.
 */
public final class SqlWriter {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d+|locale|fold|/fold)}");
    // MySQL sorts and groups by only the first 1,024 bytes of a text.
    private static final int MYSQL_SORTED_CHARACTERS = 255;

    private final Engine engine;
    private final @Nullable Catalog catalog;
    private final @Nullable Loads loads;
    private final @Nullable WarehouseSql warehouse;
    private final boolean withHints;
    private final Map<Input, String> aliases = new HashMap<>();
    private final Set<Expr.Ref> used = new HashSet<>();
    // What the subquery being written reads from the queries around it.
    private Set<Input> outer = Set.of();

    /** Where DuckDB finds what the sources have sent. */
    public interface Loads {
        /** The column that holds a source's column, or null if DuckDB computes that input itself. */
        @Nullable
        String column(Expr.Ref ref);

        String table(Input loaded);

        /** What DuckDB is to read in place of a subquery. */
        Rel query(Input derived);
    }

    private SqlWriter(Engine engine, @Nullable Catalog catalog, @Nullable Loads loads, boolean withHints)
            throws SQLException {
        this.warehouse =
                catalog != null && catalog.dialect() instanceof Warehouse dialect ? new WarehouseSql(dialect) : null;
        this.engine = engine;
        this.catalog = catalog;
        this.loads = loads;
        this.withHints = withHints;
    }

    public static SqlWriter forSource(Catalog catalog, boolean withHints) throws SQLException {
        return new SqlWriter(Engine.of(catalog.dialect()), catalog, null, withHints);
    }

    public static SqlWriter forDuckDb(Loads loads) throws SQLException {
        return new SqlWriter(Engine.DUCKDB, null, loads, false);
    }

    public String write(Rel query) throws SQLException, Declined {
        return write(query, index -> true);
    }

    /** Declines unless the source can take this as a filter. */
    public void requireCondition(Expr condition) throws SQLException, Declined {
        Declined.unless(engine != Engine.OTHER, "Braid only reads columns from " + sourceName());
        if (warehouse != null) {
            warehouse.refuseUnless(WarehouseSql.isCondition(condition), "a boolean value as a condition");
        }
        write(condition);
    }

    public String write(Expr expression) throws SQLException, Declined {
        if (expression instanceof Expr.Constant constant) {
            return warehouse != null ? warehouse.constant(constant) : ConstantWriter.write(constant, engine);
        }
        if (expression instanceof Expr.Subquery subquery) {
            Declined.unless(warehouse == null, "Braid does not send " + sourceName() + " a subquery");
            Set<Input> before = outer;
            outer = Stream.concat(before.stream(), subquery.inputs().stream()).collect(Collectors.toSet());
            String text = "(" + write(subquery.query()) + ")";
            outer = before;
            return text;
        }
        if (expression instanceof Expr.Ref ref) {
            Declined.unless(
                    engine != Engine.MYSQL || !outer.contains(ref.input()) || comparesPlainly(ref.type()),
                    "MariaDB reuses a subquery's result for texts that are equal under their collation");
            return column(ref);
        }
        Expr.Call call = (Expr.Call) expression;
        String form = warehouse != null ? warehouse.form(call) : call.form().in(engine);
        if (form == null) {
            throw new Declined(sourceName() + " has no " + call.name() + " with PostgreSQL's meaning here");
        }
        List<String> arguments = writeAll(call.arguments());
        Matcher placeholder = PLACEHOLDER.matcher(form);
        StringBuilder text = new StringBuilder();
        while (placeholder.find()) {
            String name = placeholder.group(1);
            placeholder.appendReplacement(text, "");
            text.append(Character.isDigit(name.charAt(0)) ? arguments.get(Integer.parseInt(name)) : caseFolding(name));
        }
        return placeholder.appendTail(text).toString();
    }

    private String write(Rel query, IntPredicate wanted) throws SQLException, Declined {
        if (query instanceof Rel.SetOperation operation) {
            boolean keepsAll = operation.operator().equals("UNION ALL");
            Declined.unless(
                    engine != Engine.OTHER
                            && engine != Engine.WAREHOUSE
                            && (engine != Engine.MYSQL
                                    || (operation.operator().startsWith("UNION")
                                            && operation.types().stream().allMatch(SqlWriter::comparesPlainly))),
                    sourceName() + " would compute this " + operation.operator() + " by its own rules");
            IntPredicate both = keepsAll ? wanted : index -> true;
            return "(" + write(operation.left(), both) + ") " + operation.operator() + " ("
                    + write(operation.right(), both) + ")";
        }
        Rel.Select select = (Rel.Select) query;
        boolean plain = select.where().isEmpty()
                && select.groupBy() == null
                && !select.distinct()
                && select.orderBy().isEmpty()
                && !select.isLimited();
        Declined.unless(
                engine != Engine.OTHER || (plain && select.from() instanceof Input),
                "Braid only reads columns from " + sourceName());
        Declined.unless(
                engine != Engine.MYSQL
                        || !select.distinct()
                        || select.types().stream().allMatch(SqlWriter::comparesPlainly),
                "MySQL would compare texts under its own collation");
        String top = "";
        if (warehouse != null) {
            warehouse.require(select);
            top = select.isLimited() ? warehouse.dialect().rowLimit().afterSelect(select.limit()) : "";
        }
        StringJoiner items = new StringJoiner(", ", (select.distinct() ? "SELECT DISTINCT" : "SELECT") + top + " ", "");
        for (int i = 0; i < select.items().size(); i++) {
            // Without GROUP BY, it is an aggregate in the list that makes one row of many.
            boolean needed = wanted.test(i)
                    || select.distinct()
                    || (select.groupBy() != null && select.groupBy().isEmpty());
            items.add((needed ? write(select.items().get(i)) : "0") + " AS c" + i);
        }
        String rest = clause(" WHERE ", " AND ", writeAll(select.where()))
                + groupBy(select)
                + clause(" HAVING ", " AND ", writeAll(select.having()))
                + orderBy(select)
                + limit(select);
        return items + (select.from() == null ? "" : " FROM " + write(select.from())) + rest;
    }

    private String write(Source source) throws SQLException, Declined {
        if (source instanceof Source.Join join) {
            Declined.unless(engine != Engine.MYSQL || join.type() != From.JoinType.FULL, "MySQL has no FULL JOIN");
            if (warehouse != null) {
                warehouse.require(join);
            }
            String on = clause(" ON ", " AND ", writeAll(join.on()));
            boolean cross = on.isEmpty() && join.type() == From.JoinType.INNER;
            String right = join.right() instanceof Source.Join ? "(" + write(join.right()) + ")" : write(join.right());
            return write(join.left()) + (cross ? " CROSS" : " " + join.type()) + " JOIN " + right
                    + (cross || !on.isEmpty() ? on : " ON true");
        }
        Input input = (Input) source;
        if (input.body() instanceof Input.Table table) {
            Declined.unless(table.catalog().equals(catalog), "it reads more than one source");
            return table.name() + " " + alias(input) + (withHints ? table.hints() : "");
        }
        if (input.body() instanceof Input.Derived derived) {
            return "("
                    + write(
                            loads == null ? derived.query() : loads.query(input),
                            index -> used.contains(new Expr.Ref(input, index)))
                    + ") " + alias(input);
        }
        return requireNonNull(loads).table(input);
    }

    private String column(Expr.Ref ref) throws SQLException {
        String loaded = loads == null ? null : loads.column(ref);
        if (loaded != null) {
            return loaded;
        }
        used.add(ref);
        if (ref.input().body() instanceof Input.Table table) {
            Catalog.Column column = table.columns().get(ref.index());
            return column.sql()
                    .replace(
                            "{0}",
                            alias(ref.input()) + "." + table.catalog().dialect().quote(column.name()));
        }
        return alias(ref.input()) + ".c" + ref.index();
    }

    private String groupBy(Rel.Select select) throws SQLException, Declined {
        List<String> keys = new ArrayList<>();
        for (Expr key : select.groupBy() == null ? List.<Expr>of() : select.groupBy()) {
            // A source would take a number for a position.
            Declined.unless(engine == Engine.DUCKDB || !(key instanceof Expr.Constant), "it groups by a constant");
            keys.add(write(key));
            if (engine == Engine.MYSQL && !comparesPlainly(key.type())) {
                keys.add(sortable(key));
            }
        }
        return clause(" GROUP BY ", ", ", keys);
    }

    private String orderBy(Rel.Select select) throws SQLException, Declined {
        List<String> keys = new ArrayList<>();
        for (Rel.Sort sort : select.orderBy().stream()
                .filter(sort -> !(sort.key() instanceof Expr.Constant))
                .toList()) {
            String direction = sort.descending() ? " DESC" : "";
            if (warehouse != null) {
                String key = write(sort.key());
                keys.add("CASE WHEN " + key + " IS NULL THEN 1 ELSE 0 END" + (sort.nullsFirst() ? " DESC, " : ", ")
                        + key + direction);
            } else if (engine == Engine.MYSQL) {
                keys.add("(" + write(sort.key()) + " <=> NULL)" + (sort.nullsFirst() ? " DESC" : "") + ", "
                        + sortable(sort.key()) + direction);
            } else {
                Declined.unless(
                        engine == Engine.DUCKDB
                                || !select.distinct()
                                || !sort.key().type().isCollated(),
                        "it sorts distinct texts");
                String key = write(sort.key());
                keys.add((engine == Engine.POSTGRES
                                ? Comparisons.inPostgres(sort.key().type(), key)
                                : key)
                        + direction
                        + (sort.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
            }
        }
        return clause(" ORDER BY ", ", ", keys);
    }

    private String limit(Rel.Select select) {
        if (warehouse != null) {
            return select.isLimited() ? warehouse.dialect().rowLimit().atEnd(select.limit()) : "";
        }
        return (select.isLimited() && (select.limit() >= 0 || engine == Engine.MYSQL)
                        ? " LIMIT " + (select.limit() < 0 ? Long.MAX_VALUE : select.limit())
                        : "")
                + (select.offset() > 0 ? " OFFSET " + select.offset() : "");
    }

    private String sortable(Expr key) throws SQLException, Declined {
        Type type = key.unwidened().type();
        Declined.unless(
                comparesPlainly(type)
                        || type.is(Type.Kind.UUID)
                        || type.is(Type.Kind.ENUM)
                        || (type.precision() > 0 && type.precision() <= MYSQL_SORTED_CHARACTERS),
                "MySQL sorts and groups long values by their beginnings");
        return Comparisons.inMySql(type, write(key));
    }

    private String caseFolding(String placeholder) throws SQLException, Declined {
        Catalog source = requireNonNull(catalog);
        Declined.unless(source.hasUnicodeCase(), sourceName() + " may change letter case differently");
        if (placeholder.equals("locale")) {
            return "\"default\"";
        }
        IlikeSyntax syntax = source.dialect().ilikeSyntax().orElseThrow();
        return placeholder.equals("fold") ? syntax.foldPrefix() : syntax.foldSuffix();
    }

    private List<String> writeAll(List<Expr> expressions) throws SQLException, Declined {
        List<String> texts = new ArrayList<>();
        for (Expr expression : expressions) {
            texts.add(write(expression));
        }
        return texts;
    }

    private String alias(Input input) {
        return aliases.computeIfAbsent(input, unused -> "t" + (aliases.size() + 1));
    }

    private String sourceName() throws SQLException {
        return catalog == null ? "DuckDB" : catalog.dialect().name();
    }

    private static boolean comparesPlainly(Type type) {
        return Comparisons.inMySql(type, "").isEmpty() && !type.is(Type.Kind.BINARY) && !type.is(Type.Kind.OPAQUE);
    }

    private static String clause(String keyword, String separator, List<String> parts) {
        return parts.isEmpty() ? "" : keyword + String.join(separator, parts);
    }
}

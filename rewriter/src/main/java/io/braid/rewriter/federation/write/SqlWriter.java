package io.braid.rewriter.federation.write;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Templates;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.hint.Hints;
import io.braid.rewriter.sql.syntax.From;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one query through an engine's renderer, or declines if that has no form for some part of it. It changes no plan. */
public final class SqlWriter {
    // A form may have an operand twice, so a short statement could otherwise become a text of any size.
    private static final int LONGEST_REPEATED = 1 << 20;

    private final Renderer renderer;
    private final @Nullable Catalog catalog;
    private final @Nullable Loads loads;
    private final UsedColumns used = new UsedColumns(this::query);
    private final Map<Input, String> aliases = new HashMap<>();
    private final Map<String, Hints> hints = new LinkedHashMap<>();
    private boolean showsHints;
    private boolean hasManyGroups;
    // What the subquery being written reads from the queries around it.
    private Set<Input> outer = Set.of();

    /** Where the local engine finds what the sources have sent. */
    public interface Loads {
        /** The column that holds a source's column, or null if the engine computes that input itself. */
        @Nullable
        String column(Expr.Ref ref);

        String table(Input loaded);

        /** What the engine is to read in place of a subquery. */
        Rel query(Input derived);
    }

    private SqlWriter(Renderer renderer, @Nullable Catalog catalog, @Nullable Loads loads) {
        this.renderer = renderer;
        this.catalog = catalog;
        this.loads = loads;
    }

    public static SqlWriter forSource(Catalog catalog) throws SQLException {
        return new SqlWriter(catalog.renderer(), catalog, null);
    }

    public static SqlWriter forLocalEngine(Renderer renderer, Loads loads) {
        return new SqlWriter(renderer, null, loads);
    }

    /** Puts each table's hints after its alias, for people to read. */
    public SqlWriter showingHints() {
        showsHints = true;
        return this;
    }

    /** Tells the source, where that helps, that the query to be read makes many groups. */
    public SqlWriter expectingManyGroups(boolean many) {
        hasManyGroups = many;
        return this;
    }

    /** The hints of the tables written so far, by alias. */
    public Map<String, Hints> hints() {
        return hints;
    }

    public String write(Rel query) throws SQLException, Declined {
        used.add(query);
        return write(query, index -> true, false);
    }

    /** As {@link #write(Rel)}, with each column in the form in which the driver can read all of it. */
    public String writeForReading(Rel.Select query) throws SQLException, Declined {
        used.add(query);
        return write(query, index -> true, true);
    }

    public String write(Expr expression) throws SQLException, Declined {
        used.add(expression);
        return text(expression);
    }

    private String text(Expr expression) throws SQLException, Declined {
        if (expression instanceof Expr.Constant constant) {
            return renderer.constant(constant);
        }
        if (expression instanceof Expr.Subquery subquery) {
            renderer.requireSubquery();
            Set<Input> before = outer;
            outer = Stream.concat(before.stream(), subquery.inputs().stream()).collect(Collectors.toSet());
            String text = "(" + write(subquery.query(), index -> true, false) + ")";
            outer = before;
            return text;
        }
        if (expression instanceof Expr.Ref ref) {
            if (outer.contains(ref.input())) {
                renderer.requireOuterColumn(ref.type());
            }
            return column(ref);
        }
        Expr.Call call = (Expr.Call) expression;
        if (call.is(Operator.PREFILTER)) {
            return "(" + text(call.arguments().get(0)) + " " + call.detail() + ")";
        }
        if (call.is(Operator.VERBATIM)) {
            return verbatim(call);
        }
        String template = renderer.template(call);
        if (template == null) {
            throw new Declined(renderer.name() + " has no exact " + call.name() + " here");
        }
        List<String> arguments = texts(call.arguments());
        String text = Templates.fill(template, arguments);
        if (text.length()
                                - template.length()
                                - arguments.stream().mapToLong(String::length).sum()
                        > LONGEST_REPEATED
                && !call.is(Operator.IN_LIST)) {
            throw Errors.tooLarge("an expression expands to more than " + LONGEST_REPEATED + " characters");
        }
        return text;
    }

    private String verbatim(Expr.Call call) throws SQLException, Declined {
        Declined.unless(catalog != null, "only its source can run SQL as typed");
        if (call.arguments().isEmpty()) {
            return call.detail();
        }
        StringJoiner text = new StringJoiner("", "(", ")");
        for (Expr piece : call.arguments()) {
            text.add(piece instanceof Expr.Ref ref ? stored(ref) : text(piece));
        }
        return text.toString();
    }

    private String stored(Expr.Ref ref) throws SQLException, Declined {
        Catalog.StoredColumn column = ref.column();
        if (column == null || catalog == null) {
            throw new Declined("SQL as typed can read only a table's own columns");
        }
        return alias(ref.input()) + "." + catalog.dialect().quote(column.name());
    }

    private String write(Rel query, IntPredicate wanted, boolean forReading) throws SQLException, Declined {
        IntPredicate needed = UsedColumns.needed(query, wanted);
        if (query instanceof Rel.SetOperation operation) {
            renderer.require(operation);
            return "(" + write(operation.left(), needed, false) + ") " + operation.operator() + " ("
                    + write(operation.right(), needed, false) + ")";
        }
        Rel.Select select = (Rel.Select) query;
        renderer.require(select);
        List<String> limit = select.isLimited() ? renderer.limit(select) : List.of("", "");
        String manner = forReading && hasManyGroups ? renderer.forManyGroups(select) : "";
        StringJoiner items = new StringJoiner(
                ", ", (select.distinct() ? "SELECT DISTINCT" : "SELECT") + manner + limit.get(0) + " ", "");
        List<String> positionsOfKeys = new ArrayList<>();
        for (int i = 0; i < select.items().size(); i++) {
            Expr item = select.items().get(i);
            String text = needed.test(i) ? text(item) : "0";
            if (forReading
                    && needed.test(i)
                    && select.groupBy() != null
                    && select.groupBy().contains(item)
                    && !renderer.mapping(item.type()).reader().equals("{0}")
                    && !renderer.computesFromGroupKey(text)) {
                positionsOfKeys.add(String.valueOf(i + 1));
            }
            items.add((forReading ? Templates.fill(renderer.mapping(item.type()).reader(), List.of(text)) : text)
                    + " AS c" + i);
        }
        String where = clause(" WHERE ", " AND ", texts(select.where()));
        List<String> groups = new ArrayList<>();
        for (Expr key : select.groupBy() == null ? List.<Expr>of() : select.groupBy()) {
            groups.add(renderer.groupKey(key, text(key)));
        }
        groups.addAll(positionsOfKeys);
        String having = clause(" HAVING ", " AND ", texts(select.having()));
        List<String> sorts = new ArrayList<>();
        for (Rel.Sort sort : select.orderBy()) {
            if (!(sort.key() instanceof Expr.Constant)) {
                sorts.add(renderer.sortKey(asIndexed(sort, select), text(sort.key()), select.distinct()));
            }
        }
        return items
                + (select.from() == null ? "" : " FROM " + from(select.from()))
                + where
                + clause(" GROUP BY ", ", ", groups)
                + having
                + clause(" ORDER BY ", ", ", sorts)
                + limit.get(1);
    }

    /** A column with no NULL may be sorted as its index is, wherever that would put one. */
    private Rel.Sort asIndexed(Rel.Sort sort, Rel.Select select) {
        boolean hasNoNulls = sort.key() instanceof Expr.Ref ref
                && ref.input().equals(select.from())
                && ref.column() != null
                && ref.column().hasNoNulls();
        return hasNoNulls
                ? new Rel.Sort(sort.key(), sort.descending(), renderer.sortsNullsFirst() != sort.descending())
                : sort;
    }

    private String from(Relation source) throws SQLException, Declined {
        if (source instanceof Relation.Join join) {
            renderer.require(join);
            String on = clause(" ON ", " AND ", texts(join.on()));
            boolean cross = on.isEmpty() && join.type() == From.JoinType.INNER;
            String right = join.right() instanceof Relation.Join ? "(" + from(join.right()) + ")" : from(join.right());
            return from(join.left()) + (cross ? " CROSS" : " " + join.type()) + " JOIN " + right
                    + (cross || !on.isEmpty() ? on : " ON true");
        }
        Input input = (Input) source;
        if (input.body() instanceof Input.Table table) {
            Declined.unless(table.catalog().equals(catalog), "it reads more than one source");
            if (!table.hints().isEmpty()) {
                hints.put(alias(input), table.hints());
            }
            return requireNonNull(table.catalog().renderer().table(table, alias(input)))
                    + (showsHints ? table.hints().toSql() : "");
        }
        return input.body() instanceof Input.Derived
                ? "(" + write(query(input), used.of(input), false) + ") " + alias(input)
                : requireNonNull(loads).table(input);
    }

    private Rel query(Input derived) {
        return loads == null ? ((Input.Derived) derived.body()).query() : loads.query(derived);
    }

    private String column(Expr.Ref ref) throws SQLException {
        String loaded = loads == null ? null : loads.column(ref);
        if (loaded != null) {
            return loaded;
        }
        if (ref.input().body() instanceof Input.Table table) {
            Catalog.StoredColumn column = table.columns().get(ref.index());
            return column.sql()
                    .replace(
                            "{0}",
                            alias(ref.input()) + "." + table.catalog().dialect().quote(column.name()));
        }
        return alias(ref.input()) + ".c" + ref.index();
    }

    private List<String> texts(List<Expr> expressions) throws SQLException, Declined {
        List<String> texts = new ArrayList<>();
        for (Expr expression : expressions) {
            texts.add(text(expression));
        }
        return texts;
    }

    private String alias(Input input) {
        return aliases.computeIfAbsent(input, unused -> "t" + (aliases.size() + 1));
    }

    private static String clause(String keyword, String separator, List<String> parts) {
        return parts.isEmpty() ? "" : keyword + String.join(separator, parts);
    }
}

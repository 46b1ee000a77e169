package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import io.braid.rewriter.sql.syntax.WithQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What some terms read of the connection's own server, provided that a second statement would find the same values for them. */
final class OwnInputs {
    // The others depend on the order of their rows.
    private static final Pattern STEADY_AGGREGATES = Pattern.compile("min|max|count|sum|avg");

    private final Planning planning;
    private final Scopes scopes;
    private final Set<From.Relation> relations = new LinkedHashSet<>();
    private final List<TableUse> tables = new ArrayList<>();
    private final Map<Integer, WithQuery> definitions = new TreeMap<>();
    private OwnKeyQueries.@Nullable Rows rows;
    private boolean readsClock;
    private boolean mayHaveInstant;

    OwnInputs(List<Term> terms, Planning planning) throws SQLException, Declined {
        this.planning = planning;
        this.scopes = planning.scopes;
        for (Term term : terms) {
            relations.addAll(outerRelations(term, planning));
            add(term);
        }
        Declined.unless(relations.size() <= 1, "its limits come from several tables");
        for (From.Relation relation : relations) {
            Block block = requireNonNull(scopes.tree().around(relation, Block.class));
            // An outer join would give it a row of NULLs that the question does not see.
            Declined.unless(
                    block.from().relations().contains(relation)
                            && !block.from().isOptional(relation)
                            && !From.isLateral(relation),
                    "its limits come from an optional table");
            add(relation);
            TableUse use = scopes.use(relation);
            rows = use == null ? null : OwnKeyQueries.Rows.of(use, planning);
        }
        List<Identifier> names = Stream.concat(
                        definitions.values().stream().map(WithQuery::name),
                        tables.stream().map(use -> use.name.last()).distinct())
                .toList();
        Declined.unless(
                definitions.isEmpty()
                        || names.stream().map(Naming.ANY_CASE::fold).distinct().count() == names.size(),
                "a WITH query shares its name");
    }

    /** The relations around a term whose columns it reads. */
    static Set<From.Relation> outerRelations(Term term, Planning planning) throws SQLException, Declined {
        Set<From.Relation> found = new LinkedHashSet<>();
        for (Term.Column name : planning.scopes.columnsIn(term)) {
            Scopes.RelationColumn column = planning.scopes.column(name);
            if (column == null) {
                throw new Declined(name.span() + " is not known to be a column");
            }
            if (!term.contains(column.relation())) {
                found.add(column.relation());
            }
        }
        return found;
    }

    /** A query for a list of its terms, on each row that can matter. */
    Sql select(Sql list, Splice splice) {
        Sql from = relations.stream()
                .map(relation -> Sql.format(" FROM %s", splice.render(relation.span())))
                .findFirst()
                .orElse(Sql.EMPTY);
        Sql query = Sql.format("SELECT %s%s", list, rows == null ? from : rows.clauses(splice));
        return definitions.isEmpty()
                ? query
                : Sql.format(
                        "WITH %s %s",
                        Sql.join(
                                ", ",
                                definitions.values().stream()
                                        .map(each -> splice.render(each.span()))
                                        .toList()),
                        query);
    }

    /** All the rows of the tables that it names. */
    double storedRows() throws SQLException, Declined {
        double all = 0;
        for (TableUse use : tables) {
            all += planning.pushdown.wholeRows(use.table);
        }
        return all;
    }

    /** Whether the session's clock must stand still for it. */
    boolean readsClock() {
        return readsClock || (rows != null && rows.readsClock(planning.query));
    }

    boolean mayHaveInstant() {
        return mayHaveInstant;
    }

    private void add(Node piece) throws SQLException, Declined {
        Traits traits = planning.query.traits(piece);
        Host.Calls calls = planning.calls(traits.unknownFunctions());
        // A function that may read tables is steady only within one statement, where a guard can check it.
        Declined.unless(
                traits.sideEffect() == null
                        && traits.unsteady() == null
                        && calls.areScalar()
                        && (calls.areImmutable() || planning.host.guardsKeys())
                        && !piece.mayHaveWindow()
                        && !piece.has(Term.Opaque.class)
                        && piece.all(QueryNode.class).stream().allMatch(OwnInputs::hasSteadyRows)
                        && planning.aggregates(List.of(piece)).stream()
                                .allMatch(call -> STEADY_AGGREGATES
                                                .matcher(call.function())
                                                .matches()
                                        && isWithin(piece, call)),
                piece.span() + " may give another value each time");
        readsClock |= traits.readsClock() || !calls.areImmutable();
        for (Term.Column name : scopes.columnsIn(piece)) {
            Scopes.Origin origin = scopes.origin(name);
            mayHaveInstant |= origin == null || origin.ref().type().is(Type.Kind.TIMESTAMPTZ);
        }
        for (From.Table table : piece.all(From.Table.class)) {
            WithQuery definition = scopes.tree().definition(table);
            TableUse use = scopes.use(table);
            if (definition == null) {
                Declined.unless(
                        use != null && use.isOwn() && OwnKeyQueries.isPlain(use, planning),
                        table.name() + " is no plain table of the own database");
                tables.add(requireNonNull(use));
            } else if (!piece.contains(definition)
                    && definitions.put(definition.span().from(), definition) == null) {
                Declined.unless(!definition.isRecursive(), "it reads a recursive query");
                add(definition);
            }
        }
    }

    /** Whether an aggregate is that of a subquery in the piece. */
    private boolean isWithin(Node piece, Term.Call aggregate) {
        return piece.contains(requireNonNull(scopes.tree().around(aggregate, Block.class)));
    }

    /** A limit may pick any rows, unless they are sorted by their one value. */
    private static boolean hasSteadyRows(QueryNode query) {
        if (!(query instanceof Block block)) {
            return !(query instanceof QueryNode.Command) && query.tail().isEmpty();
        }
        List<SortItem> order = block.tail().orderBy();
        boolean isSortedByValue = block.items().size() == 1
                && !order.isEmpty()
                && (order.get(0).key().count().isPresent()
                        || (order.get(0).key().isSameAs(block.items().get(0).value())
                                && block.items().get(0).alias() == null));
        return !block.isWrite()
                && (block.keepsAllRows() || block.isDistinct())
                && block.grouping().span().isEmpty()
                && (isSortedByValue || !block.tail().isLimited());
    }
}

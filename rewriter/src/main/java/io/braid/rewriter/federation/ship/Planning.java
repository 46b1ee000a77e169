package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.bind.Exactness;
import io.braid.rewriter.federation.bind.PartBinder;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.model.TypeMapping;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Traits;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.TableMetadata;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Mentions;
import io.braid.rewriter.sql.syntax.Node;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the steps that plan one shipment share. */
final class Planning {
    private static final List<Type> FOR_NO_VALUES = List.of(Type.BIGINT, Type.DATE, Type.BOOLEAN);

    final Query query;
    final boolean isPrepared;
    final int threshold;
    final Host host;
    final Meaning meaning;
    final Scopes scopes;
    final PartBinder binder;
    final PushdownPolicy pushdown;
    final List<Condition> conditions;

    private final Map<Expr.Ref, Host.ShippedColumn> adopted = new HashMap<>();
    private final Map<TableUse, Boolean> stored = new HashMap<>();
    private final Map<Set<String>, Host.Calls> calls = new HashMap<>();
    private @Nullable Outline outline;

    Planning(
            Query query,
            boolean isPrepared,
            int threshold,
            Set<String> lowerCaseCatalogs,
            Catalogs catalogs,
            Host host,
            PushdownPolicy pushdown)
            throws SQLException {
        this.query = query;
        this.isPrepared = isPrepared;
        this.threshold = threshold;
        this.host = host;
        this.meaning = catalogs.meaning();
        this.scopes = new Scopes(query, lowerCaseCatalogs, catalogs, host.syntax());
        this.binder = new PartBinder(query, catalogs);
        this.pushdown = pushdown;
        this.conditions = scopes.blocks().stream()
                .flatMap(block -> Condition.of(block).stream())
                .toList();
    }

    /** It is made when first needed, as it looks up the own tables that conditions read. */
    Outline outline() throws SQLException {
        if (outline == null) {
            outline = new Outline(this);
        }
        return outline;
    }

    /** A stored column as the host is to see it. */
    Host.ShippedColumn adopt(Expr.Ref stored) throws SQLException {
        Host.ShippedColumn column = adopted.get(stored);
        if (column == null) {
            Catalog source = ((Input.Table) stored.input().body()).catalog();
            Optional<Host.ShippedColumn> settled = source.asShipped(requireNonNull(stored.column()));
            column = settled.isPresent() ? settled.get() : host.adopt(requireNonNull(stored.column()), source);
            if (requireNonNull(stored.column()).quirk() == Catalog.Quirk.MIXED) {
                column = new Host.ShippedColumn(
                        column.name(),
                        column.type(),
                        column.declaration(),
                        column.collation(),
                        column.reader(),
                        column.conversion(),
                        Host.Lack.MIXED);
            }
            adopted.put(stored, column);
        }
        return column;
    }

    /** The same for a value that a source computes. A time that is one of a column's has as many decimals as those. */
    Host.ShippedColumn adoptComputed(Expr value) throws SQLException, Declined {
        Type type = value.type();
        Declined.unless(
                meaning.agreesOnEquality(type) && !type.is(Type.Kind.ENUM) && !type.is(Type.Kind.OPAQUE),
                "a computed " + type + " cannot be shipped as it is");
        Host.ShippedColumn column = host.adopt(new Catalog.StoredColumn("", type, TypeMapping.AS_IT_IS), null);
        Expr.Ref among = type.isTime() ? columnWith(value) : null;
        if (among == null) {
            return column;
        }
        Host.ShippedColumn stored = adopt(among);
        return stored.lack() == null && stored.reader() == null
                ? stored
                : new Host.ShippedColumn(
                        "", type, stored.declaration(), null, null, column.conversion(), column.lack());
    }

    private static Expr.@Nullable Ref columnWith(Expr value) {
        if (value instanceof Expr.Ref ref && ref.input().body() instanceof Input.Derived derived) {
            return derived.query() instanceof Rel.Select select
                    ? columnWith(select.items().get(ref.index()))
                    : null;
        }
        if (value instanceof Expr.Call call
                && call.is(Operator.AGGREGATE)
                && call.name().matches("min|max")) {
            return columnWith(call.arguments().get(0));
        }
        return value instanceof Expr.Ref ref && ref.column() != null ? ref : null;
    }

    /** The calls of aggregates. A window function is none, though it may have one as its argument. */
    List<Term.Call> aggregates(List<Node> pieces) {
        return pieces.stream()
                .flatMap(piece -> piece.all(Term.Call.class).stream())
                .filter(call -> call.window() == null
                        && query.dialect().function(call.name().last().text().toLowerCase(Locale.ROOT))
                                == FunctionKind.AGGREGATE)
                .toList();
    }

    /** Declines unless a piece of a block could tell how many rows it gets only by its {@link #aggregates}. */
    void requireNoHiddenCount(Node piece) throws SQLException, Declined {
        Traits traits = query.traits(piece);
        traits.requireNoSideEffect();
        traits.requireNotVolatile();
        boolean hidesAggregate = piece.all(Term.Opaque.class).stream()
                .anyMatch(opaque -> query.traits(opaque).combinesRows() != null);
        Declined.unless(
                !piece.hasSubquery()
                        && !hidesAggregate
                        && calls(traits.unknownFunctions()).areScalar()
                        && !piece.has(Term.Variable.class),
                piece.span() + " needs the rows as they are");
    }

    /** A name in quotes, as one that followed a dot may be a reserved word. */
    String spell(Identifier name) {
        return name.isQuoted()
                ? name.text()
                : query.dialect().quote(query.dialect().label(name));
    }

    /** Whether an enum is a type at the host, and not a kind of column that is a text or a number as each operation wants. */
    boolean hasEnumType() {
        return host.syntax().labelAt(List.of()).isPresent();
    }

    /** The adopted columns that the statement may mean as other types, with those. The ones that it names come first. */
    Map<Expr.Ref, List<Type>> otherTypes() {
        Mentions mentions = scopes.mentions();
        Map<Expr.Ref, List<Type>> others = new LinkedHashMap<>();
        adopted.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<Expr.Ref, Host.ShippedColumn> column) ->
                                !mentions.hasName(column.getValue().name()))
                        .thenComparing(column -> column.getKey().index()))
                .forEach(column -> {
                    if (column.getValue().lack() == Host.Lack.TRUTH) {
                        others.put(column.getKey(), List.of(Type.BOOLEAN));
                    } else if (requireNonNull(column.getKey().column()).quirk() == Catalog.Quirk.NO_VALUES) {
                        others.put(column.getKey(), FOR_NO_VALUES);
                    }
                });
        return others;
    }

    /** From now on these columns have these types, and the others their own. */
    void shipAs(Map<Expr.Ref, Type> types) throws SQLException {
        adopted.clear();
        for (Map.Entry<Expr.Ref, Type> other : types.entrySet()) {
            Catalog.StoredColumn column = requireNonNull(other.getKey().column());
            adopted.put(
                    other.getKey(),
                    host.adopt(
                            new Catalog.StoredColumn(column.name(), other.getValue(), column.sql()),
                            ((Input.Table) other.getKey().input().body()).catalog()));
        }
    }

    /** Not a view, and not a table of the session's or one that has no snapshots. */
    boolean isStoredTable(TableUse use) throws SQLException {
        if (!stored.containsKey(use)) {
            try {
                TableMetadata table = use.table.catalog().table(use.name);
                stored.put(
                        use,
                        table != null
                                && table.viewDefinition() == null
                                && table.whyPrivate() == null
                                && table.hasSnapshots());
            } catch (Declined unknown) {
                stored.put(use, false);
            }
        }
        return stored.getOrDefault(use, false);
    }

    Host.Calls calls(Set<String> functions) throws SQLException {
        if (!functions.isEmpty() && !calls.containsKey(functions)) {
            calls.put(functions, host.calls(functions));
        }
        return calls.getOrDefault(functions, Host.Calls.NONE);
    }

    void requireExact(Expr value) throws SQLException, Declined {
        requireExact(value, new Exactness(meaning, false));
    }

    void requireExact(Expr value, Exactness exactness) throws SQLException, Declined {
        try {
            exactness.require(value);
        } catch (SQLException refusal) {
            throw Errors.decline(refusal);
        }
    }

    boolean isExact(Expr value) throws SQLException {
        try {
            requireExact(value);
            return true;
        } catch (Declined declined) {
            return false;
        }
    }
}

package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.query.Resolver;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.QueryNode;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The typed columns of the relations that have been bound so far. A {@code WITH} query is bound for each use, and its latest counts. */
public final class Names extends Resolver<Names.TypedColumn, SQLException> {
    private final Binder binder;
    private final Map<Name, ? extends Expr> given;
    private final Map<Span, List<TypedColumn>> columns = new HashMap<>();

    public record TypedColumn(From.Relation relation, String name, Expr value) implements NamedColumn {
        @Override
        public boolean isInvisible() {
            Catalog.StoredColumn stored = value instanceof Expr.Ref ref ? ref.column() : null;
            return relation instanceof From.Table && stored != null && stored.isInvisible();
        }

        @Override
        public boolean ignoresCase() {
            return true;
        }
    }

    /** The names at the places that are {@code given} mean those values. */
    Names(Binder binder, Map<Name, ? extends Expr> given) {
        super(binder.statement.treeOrEmpty(), binder.statement.dialect(), binder.meaning.mergesByKeptTable());
        this.binder = binder;
        this.given = given;
    }

    /** Gives a relation the columns of an input. */
    List<TypedColumn> define(From.Relation relation, List<String> names, Input input) {
        List<Expr> values = input.columns();
        List<TypedColumn> defined = IntStream.range(0, names.size())
                .mapToObj(i -> new TypedColumn(relation, names.get(i), values.get(i)))
                .toList();
        columns.put(relation.span(), defined);
        return defined;
    }

    Expr value(Term.Column column) throws SQLException {
        return given.containsKey(column.name())
                ? given.get(column.name())
                : require(resolve(column).columns(), column.name()).value();
    }

    /** Empty if the name means no column. */
    public Optional<TypedColumn> find(Term.Column column) throws SQLException {
        return unique(resolve(column).columns(), column.name().last());
    }

    static TypedColumn require(List<TypedColumn> found, Object name) throws SQLException {
        return unique(found, name)
                .orElseThrow(
                        () -> Errors.invalid("There is no column " + name + ".", SqlState.UNDEFINED_COLUMN.code()));
    }

    static Optional<TypedColumn> unique(List<TypedColumn> found, Object name) throws SQLException {
        if (found.stream().map(TypedColumn::value).distinct().count() > 1) {
            throw Errors.invalid(
                    "The column name " + name + " is ambiguous. Qualify it.", SqlState.AMBIGUOUS_COLUMN.code());
        }
        return found.stream().findFirst();
    }

    /** The condition of {@code USING}. */
    List<Expr> equalities(From.Join join) throws SQLException {
        List<Expr> equalities = new ArrayList<>();
        for (Identifier name : join.using()) {
            TypedColumn left = require(named(joined(join.left(), join.relations()), name), name);
            TypedColumn right = require(named(joined(join.right(), join.relations()), name), name);
            equalities.add(Quirks.checked(binder.comparisons.compare("=", left.value, right.value)));
        }
        return equalities;
    }

    @Override
    public List<TypedColumn> columnsOf(From.Relation relation) {
        return columns.getOrDefault(relation.span(), List.of());
    }

    @Override
    protected List<TypedColumn> outputs(QueryNode query) {
        return columnsOf(From.Other.at(query));
    }

    @Override
    protected List<TypedColumn> merge(From.Join join, Pair<TypedColumn> pair) throws SQLException {
        List<Expr> stored = List.of(pair.left().value, pair.right().value);
        List<Expr> compared =
                binder.comparisons.compare("=", stored.get(0), stored.get(1)).arguments();
        List<Expr> sides = binder.meaning.mergesByKeptTable() ? stored : compared;
        Expr value = switch (join.sides()) {
            case FULL -> binder.scalars.call("coalesce", compared);
            case RIGHT -> sides.get(1);
            default -> sides.get(0);
        };
        return List.of(new TypedColumn(From.Other.at(join), pair.left().name, value));
    }
}

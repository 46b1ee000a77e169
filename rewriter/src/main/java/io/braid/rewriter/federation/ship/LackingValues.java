package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the expressions of a statement whose values have lost something on their way to the server. */
final class LackingValues {
    // These give one of their arguments' values.
    private static final Set<String> CHOICES = Set.of(
            "coalesce nullif min max greatest least lag lead first_value last_value nth_value any_value ifnull nvl if"
                    .split(" "));

    private final Planning planning;
    private final Scopes scopes;
    private final Set<Span> visiting = new HashSet<>();

    /** A stored column that lacks something. {@code canBeCreated} if the host takes types that its user has made. */
    record Lacking(Expr.Ref stored, Host.ShippedColumn column, Host.Lack lack, boolean canBeCreated) {
        List<String> labels() {
            return column.type().labels();
        }

        boolean hasLabels() {
            return lack == Host.Lack.LABEL_ORDER || lack == Host.Lack.MEMBERS;
        }

        /** Whether it sorts and groups as it should with no edit. */
        boolean keepsOrder() {
            return lack == Host.Lack.TRUTH
                    || lack == Host.Lack.ZERO_DATE
                    || lack == Host.Lack.BYTES
                    || lack == Host.Lack.INSTANT;
        }

        SQLException refusal(String operation) {
            Catalog.StoredColumn source = requireNonNull(stored.column());
            if (lack == Host.Lack.MIXED) {
                return Errors.mixed(source);
            }

            String what = lack == Host.Lack.LABEL_ORDER ? "enum" : lacked(source);
            String name = ((Input.Table) stored.input().body()).name() + "." + source.name();
            return new SQLFeatureNotSupportedException(
                    !canBeCreated
                            ? name + " cannot cross databases with the " + what + ", which " + operation
                                    + " may need. Cast it to what you mean, or convert it in a view at its source."
                            : "The connection's own database lacks the " + what + " of " + name + ", which " + operation
                                    + " needs. Create it there too, or convert the column in a view at its source.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }

        private String lacked(Catalog.StoredColumn source) {
            Catalog.Declared declared = source.declared();
            if (declared == null) {
                return "type " + source.type();
            }
            return source.type().isText() && !hasLabels()
                    ? "collation " + declared.collation()
                    : "type " + declared.type();
        }
    }

    LackingValues(Planning planning) {
        this.planning = planning;
        this.scopes = planning.scopes;
    }

    /** The column whose lack an expression's value has, if any. */
    @Nullable
    Lacking of(Term value) throws SQLException {
        if (!visiting.add(value.span())) {
            return null;
        }
        try {
            Scopes.RelationColumn column = scopes.column(value);
            if (column != null) {
                return of(column);
            }
            if (value instanceof Term.Subquery subquery) {
                List<Scopes.RelationColumn> outputs = scopes.outputs(subquery.query());
                return outputs.isEmpty() ? null : computed(of(outputs.get(0)));
            }
            for (Term choice : choices(value)) {
                Lacking lacking = isExtreme(value) ? of(choice) : computed(of(choice));
                if (lacking != null) {
                    return lacking;
                }
            }
            return null;
        } finally {
            visiting.remove(value.span());
        }
    }

    @Nullable
    Lacking of(Scopes.RelationColumn column) throws SQLException {
        Scopes.Origin origin = column.origin();
        if (origin != null) {
            return origin.use().isOwn() ? null : of(origin.ref());
        }
        Lacking found = null;
        for (Term definition : column.definitions()) {
            found = found != null ? found : of(definition);
        }
        for (Scopes.RelationColumn source : column.passedOn()) {
            found = found != null ? found : of(source);
        }
        return column.passedOn().size() > 1 ? computed(found) : found;
    }

    /** Where an enum or a set is only a kind of column, whatever is computed from one is plain text, but for its {@link #isExtreme extremes}. */
    private @Nullable Lacking computed(@Nullable Lacking lacking) {
        return lacking != null && lacking.hasLabels() && !planning.hasEnumType() ? null : lacking;
    }

    @Nullable
    Lacking of(Expr.Ref stored) throws SQLException {
        Host.ShippedColumn column = planning.adopt(stored);
        return column.lack() == null ? null : new Lacking(stored, column, column.lack(), planning.hasEnumType());
    }

    /** Whether it is the aggregate {@code min} or {@code max}, whose result is stored as its argument is. */
    static boolean isExtreme(Term term) {
        return term instanceof Term.Call call
                && call.function().matches("min|max")
                && call.window() == null
                && call.filter() == null;
    }

    /** The expressions of which a call or a {@code CASE} gives one. */
    static List<Term> choices(Term term) {
        if (term instanceof Term.Case choice) {
            return Stream.concat(choice.results().stream(), Stream.ofNullable(choice.otherwise()))
                    .toList();
        }
        return term instanceof Term.Call call && CHOICES.contains(call.function())
                ? call.arguments().stream()
                        .skip(call.function().equals("if") ? 1 : 0)
                        .toList()
                : List.of();
    }
}

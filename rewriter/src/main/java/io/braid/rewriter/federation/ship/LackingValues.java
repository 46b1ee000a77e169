package io.braid.rewriter.federation.ship;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Tree;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
            Catalog.Declared declared = source.declared();
            String what = lack == Host.Lack.LABEL_ORDER
                    ? "enum"
                    : declared == null
                            ? "type " + source.type()
                            : source.type().isText() && !hasLabels()
                                    ? "collation " + declared.collation()
                                    : "type " + declared.type();
            String name = ((Input.Table) stored.input().body()).name() + "." + source.name();
            return new SQLFeatureNotSupportedException(
                    !canBeCreated
                            ? name + " cannot cross databases with the " + what + ", which " + operation
                                    + " may need. Cast it to what you mean, or convert it in a view at its source."
                            : "The connection's own database lacks the " + what + " of " + name + ", which " + operation
                                    + " needs. Create it there too, or convert the column in a view at its source.",
                    SqlState.FEATURE_NOT_SUPPORTED.code());
        }
    }

    LackingValues(Planning planning) {
        this.planning = planning;
        this.scopes = planning.scopes;
    }

    /** The column whose lack an expression's value has, if any. */
    @Nullable
    Lacking of(Span expression) throws SQLException {
        Span span = expression.unwrap();
        if (span.isEmpty() || !visiting.add(span)) {
            return null;
        }
        try {
            Scopes.RelationColumn column = scopes.column(span);
            if (column != null) {
                return of(column);
            }
            if (span.is(0, "(") && span.skip(0) == span.size() && Tree.isQuery(span)) {
                List<Scopes.RelationColumn> outputs =
                        scopes.outputs(span.slice(1, span.size() - 1), new From.Other(span, null), false);
                return outputs.isEmpty() ? null : computed(of(outputs.get(0)));
            }
            for (Span choice : choices(span)) {
                Lacking lacking = isExtreme(span) ? of(choice) : computed(of(choice));
                if (lacking != null) {
                    return lacking;
                }
            }
            return null;
        } finally {
            visiting.remove(span);
        }
    }

    @Nullable
    Lacking of(Scopes.RelationColumn column) throws SQLException {
        Scopes.Origin origin = column.origin();
        if (origin != null) {
            return origin.use().isOwn() ? null : of(origin.ref());
        }
        Lacking found = null;
        for (Span definition : column.definitions()) {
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
    static boolean isExtreme(Span call) {
        return (call.is(0, "min") || call.is(0, "max")) && call.is(1, "(") && call.skip(1) == call.size();
    }

    /** The expressions of which a call or a {@code CASE} gives one. */
    static List<Span> choices(Span span) {
        if (span.is(0, "case") && span.skip(0) == span.size()) {
            Span body = span.slice(1, span.size() - 1);
            return body.split("then").stream()
                    .skip(1)
                    .flatMap(branch -> branch.split("when").get(0).split("else").stream())
                    .toList();
        }
        if (!span.isAny(0, CHOICES) || !span.is(1, "(") || endOfCall(span, 1) != span.size()) {
            return List.of();
        }
        Span arguments = span.slice(span.is(2, "distinct") ? 3 : 2, span.skip(1) - 1);
        List<Span> all = arguments.split(",");
        return span.is(0, "if") ? all.subList(1, all.size()) : all;
    }

    /** The index after the arguments that open here, and any {@code FILTER} and {@code OVER}. */
    static int endOfCall(Span text, int open) {
        int end = text.skip(open);
        end = text.isSequence(end, "filter", "(") ? text.skip(end + 1) : end;
        return text.is(end, "over") && end + 1 < text.size() ? text.skip(end + 1) : end;
    }
}

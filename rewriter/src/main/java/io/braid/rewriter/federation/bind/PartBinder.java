package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.federation.model.Rel;
import io.braid.rewriter.federation.model.Relation;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.SortItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.Map;

/** Binds single clauses and expressions of a statement that a server will finish. What it cannot follow costs only that part. */
public final class PartBinder {
    private final Binder binder;

    /** A {@code FROM} clause, and the columns that it gives. */
    public record Joined(Relation source, Names names) {}

    /** A step that the binder may refuse. */
    public interface Step<T> {
        T run() throws SQLException;
    }

    public PartBinder(Query statement, Catalogs catalogs) throws SQLException {
        this.binder = new Binder(statement, catalogs);

        binder.hasQuirks = true;
    }

    public static <T> T attempt(Step<T> step) throws SQLException, Declined {
        try {
            return step.run();
        } catch (SQLException refusal) {
            throw Errors.decline(refusal);
        }
    }

    /** For a term whose columns have been found already. */
    public Names names(Map<Name, ? extends Expr> columns) {
        return new Names(binder, columns);
    }

    /** {@code inputs} stand for the tables at those places. */
    public Joined from(From from, Map<Span, Input> inputs) throws SQLException {
        Names names = names(Map.of());
        return new Joined(binder.reading(from, () -> new FromBinder(binder, names, inputs).bind(from)), names);
    }

    public Expr value(Term term, Names names) throws SQLException {
        return binder.reading(term, () -> ExpressionBinder.bind(term, names, binder));
    }

    public Expr condition(Term term, Names names) throws SQLException {
        return binder.casts.condition(value(term, names));
    }

    /** An aggregate of this name, on the arguments and the filter of another. */
    public Expr aggregate(String name, Term.Call other, Names names) throws SQLException {
        return binder.reading(other, () -> Quirks.checked(new CallBinder(names, binder).aggregate(name, other)));
    }

    public Rel.Sort sort(Expr key, SortItem item) throws SQLException {
        return binder.sort(key, item);
    }
}

package io.braid.rewriter.federation.bind;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Name;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The columns that an expression can name: those of one {@code FROM} clause, and then those of the queries around it. */
public record Names(List<VisibleColumn> columns, @Nullable Names outer, Dialect dialect) {
    /**
     * One column.
     *
     * @param qualifier the name of its relation, or null if {@code USING} made it
     * @param merged whether {@code USING} has replaced it, so that it needs its qualifier
     */
    public record VisibleColumn(@Nullable Identifier qualifier, String name, Expr value, boolean merged) {
        private boolean isInvisible() {
            Catalog.StoredColumn stored = value instanceof Expr.Ref ref ? ref.column() : null;
            return qualifier != null && stored != null && stored.isInvisible();
        }
    }

    Names with(List<VisibleColumn> others) {
        return new Names(others, outer, dialect);
    }

    Names inner(List<VisibleColumn> own) {
        return new Names(own, this, dialect);
    }

    /** The columns of {@code *} or of {@code qualifier.*}. */
    public List<VisibleColumn> star(@Nullable Identifier qualifier) {
        return under(qualifier).stream().filter(column -> !column.isInvisible()).toList();
    }

    private List<VisibleColumn> under(@Nullable Identifier qualifier) {
        return columns.stream()
                .filter(column -> qualifier == null
                        ? !column.merged
                        : column.qualifier != null
                                && dialect.fold(column.qualifier).equals(dialect.fold(qualifier)))
                .toList();
    }

    VisibleColumn resolve(Name name) throws SQLException {
        return resolve(name.qualifier(), name.last());
    }

    VisibleColumn resolve(@Nullable Identifier qualifier, Identifier name) throws SQLException {
        VisibleColumn column = find(qualifier, name);
        if (column != null) {
            return column;
        }
        if (outer != null && (qualifier == null || under(qualifier).isEmpty())) {
            return outer.resolve(qualifier, name);
        }
        throw Errors.invalid(
                "There is no column " + (qualifier == null ? "" : qualifier + ".") + name + ".",
                SqlState.UNDEFINED_COLUMN.code());
    }

    /** An unquoted name also finds a column that differs in letter case, as those of other sources often do. */
    public @Nullable VisibleColumn find(@Nullable Identifier qualifier, Identifier name) throws SQLException {
        List<VisibleColumn> candidates = under(qualifier);
        List<VisibleColumn> matches = candidates.stream()
                .filter(column -> dialect.refersTo(name, column.name))
                .toList();
        if (matches.size() > 1 && matches.stream().anyMatch(column -> !column.name.equals(name.value()))) {
            List<VisibleColumn> spelt = matches.stream()
                    .filter(column -> column.name.equals(name.value()))
                    .toList();
            matches = spelt.size() == 1
                            && matches.stream()
                                    .allMatch(column -> Objects.equals(column.qualifier, spelt.get(0).qualifier))
                    ? spelt
                    : matches;
        }
        if (matches.isEmpty() && !name.isQuoted()) {
            matches = candidates.stream()
                    .filter(column -> column.name.equalsIgnoreCase(name.value()))
                    .toList();
        }
        if (matches.stream().map(VisibleColumn::value).distinct().count() > 1) {
            throw Errors.invalid(
                    "The column name " + name + " is ambiguous. Qualify it.", SqlState.AMBIGUOUS_COLUMN.code());
        }
        return matches.isEmpty() ? null : matches.get(0);
    }
}

package io.braid.rewriter.rule;

import io.braid.rewriter.Declined;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.facts.Column;
import io.braid.rewriter.lex.Span;
import io.braid.rewriter.lex.TokenKind;
import io.braid.rewriter.syntax.From;
import io.braid.rewriter.syntax.Identifier;
import io.braid.rewriter.syntax.Name;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells which relations of one {@code FROM} clause an expression reads. It declines rather than guess. */
final class Scope {
    private final List<From.Relation> relations;
    private final Context context;

    Scope(From from, Context context) {
        this.relations = from.relations();
        this.context = context;
    }

    /** A column of a relation. */
    record Reference(From.Relation relation, Column column) {}

    /** Whether there is a {@code SELECT} after the first token. */
    static boolean hasSubquery(Span span) {
        return !span.isEmpty() && span.rest(1).mentions("select");
    }

    Set<From.Relation> relationsOf(Span expression) throws SQLException, Declined {
        Declined.unless(!expression.mentions("select"), "a condition has a subquery");
        Set<From.Relation> found = new LinkedHashSet<>();
        for (int i = 0; i < expression.size(); i++) {
            if (expression.isName(i)
                    && !expression.is(i - 1, "::")
                    && !expression.is(i - 1, "as")
                    && !expression.is(i - 1, ".")) {
                int end = Name.end(expression, i);
                Declined.unless(!expression.is(end, "."), "a condition reads a whole row");
                if (!expression.is(end, "(")) {
                    owner(new Name(expression.slice(i, end))).ifPresent(found::add);
                }
            }
        }
        return found;
    }

    /** The column that an expression is. */
    Reference column(Span expression) throws SQLException, Declined {
        Name name = Name.column(expression);
        Optional<From.Relation> owner = name == null ? Optional.empty() : owner(name);
        if (name == null || owner.isEmpty()) {
            throw new Declined(expression + " is not a plain column");
        }
        List<Column> matches = columnsNamed(name.last(), owner.get());
        Declined.unless(matches.size() == 1, expression + " is not a plain column");
        return new Reference(owner.get(), matches.get(0));
    }

    From.Relation relation(Identifier name) throws Declined {
        List<From.Relation> matches = relationsNamed(name);
        Declined.unless(matches.size() == 1, name + " does not name one table of the join");
        return matches.get(0);
    }

    /** Empty for a word that names no column, such as a keyword. */
    private Optional<From.Relation> owner(Name name) throws SQLException, Declined {
        Identifier qualifier = name.qualifier();
        if (qualifier != null) {
            return Optional.of(relation(qualifier));
        }
        List<From.Relation> owners = new ArrayList<>();
        for (From.Relation relation : relations) {
            if (!columnsNamed(name.last(), relation).isEmpty()) {
                owners.add(relation);
            }
        }
        Declined.unless(owners.size() <= 1, name + " is ambiguous");
        Declined.unless(
                owners.isEmpty() || !name.span().is(0, TokenKind.NAME_OR_STRING),
                name + " may be a column or a string");
        Declined.unless(!owners.isEmpty() || relationsNamed(name.last()).isEmpty(), "a condition reads a whole row");
        return owners.stream().findFirst();
    }

    private List<From.Relation> relationsNamed(Identifier name) {
        Dialect dialect = context.dialect();
        return relations.stream()
                .filter(relation -> relation.exposedName() != null
                        && dialect.fold(relation.exposedName()).equals(dialect.fold(name)))
                .toList();
    }

    private List<Column> columnsNamed(Identifier name, From.Relation relation) throws SQLException, Declined {
        return context.columnsOf(relation).stream()
                .filter(column -> context.dialect().refersTo(name, column.name()))
                .toList();
    }
}

package io.braid.rewriter.rule;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A remote {@code SELECT} that a rule is putting together from pieces of the user's. */
public final class Selection {
    private final Splice splice;
    private final @Nullable Sql keyword;
    private final Sql selectList;
    private final From from;
    private final Sql fromClause;
    private final List<Sql> slots = new ArrayList<>();
    private final List<Sql> conjuncts = new ArrayList<>();
    private final List<String> filters = new ArrayList<>();
    private final List<String> prefilters = new ArrayList<>();
    private String top = "";
    private Sql ending = Sql.EMPTY;

    private Selection(Splice splice, @Nullable Block block, From from, Span fromClause) {
        this.splice = splice;
        this.keyword = block == null ? null : Sql.of(block.keyword());
        this.selectList = block == null ? Sql.EMPTY : splice.render(block.selectList());
        this.from = from;
        this.fromClause = splice.render(fromClause);
    }

    /** Keeps the block's select list, and any optimizer hint before it. */
    public static Selection of(Block block, Splice splice) {
        return new Selection(splice, block, block.from(), block.fromClause());
    }

    /** Selects nothing but slots. */
    public static Selection of(From relation, Splice splice) {
        return new Selection(splice, null, relation, relation.span());
    }

    public From from() {
        return from;
    }

    public Sql fromClause() {
        return fromClause;
    }

    public Sql render(Span span) {
        return splice.render(span);
    }

    /** The slot that holds an expression, added if none does yet. */
    public int slot(Sql expression) {
        if (!slots.contains(expression)) {
            slots.add(expression);
        }
        return slots.indexOf(expression);
    }

    public void push(Term conjunct) {
        conjuncts.add(conjunct.asConjunct(splice));
        filters.add(conjunct.span().toString());
    }

    /** Pushes a conjunct that the driver checks again. */
    public void pushPrefilter(Term conjunct) {
        conjuncts.add(conjunct.asConjunct(splice));
        prefilters.add(conjunct.span().toString());
    }

    /** Has the source sort the rows, if there are sort items, and then stop after so many, if that is given. */
    public void endWith(Span orderBy, OptionalLong rows, RowLimit form) {
        top = rows.isPresent() ? form.afterSelect(rows.getAsLong()) : "";
        ending = Sql.format(
                "%s%s",
                orderBy.isEmpty() ? Sql.EMPTY : Sql.format(" ORDER BY %s", render(orderBy)),
                Sql.of(rows.isPresent() ? form.atEnd(rows.getAsLong()) : ""));
    }

    public boolean isFiltered() {
        return !conjuncts.isEmpty();
    }

    public Sql whole() {
        return part(fromClause, List.of());
    }

    /** A query for how many rows of another {@code FROM} clause pass its filters, of which it must have one. */
    public Sql count(Sql from) {
        return Sql.format("SELECT COUNT(*) FROM %s WHERE %s", from, Sql.join(" AND ", conjuncts));
    }

    /** The first rows of its table, whatever its filters keep. */
    public Sql firstRows(int count) {
        return Sql.format("%s LIMIT " + count, select(fromClause, List.of(), Sql.EMPTY));
    }

    /** The query over another {@code FROM} clause, with more conjuncts. */
    public Sql part(Sql from, List<Sql> more) {
        return select(from, Stream.concat(conjuncts.stream(), more.stream()).toList(), ending);
    }

    private Sql select(Sql from, List<Sql> all, Sql ending) {
        List<Sql> list = new ArrayList<>();
        for (int slot = 0; slot < slots.size(); slot++) {
            // An alias keeps the user's ORDER BY from finding two columns of one name.
            list.add(keyword == null ? slots.get(slot) : Sql.format("%s AS braid_" + (slot + 1), slots.get(slot)));
        }
        if (keyword != null) {
            list.add(0, selectList);
        }

        Sql where = all.isEmpty() ? Sql.EMPTY : Sql.format(" WHERE %s", Sql.join(" AND ", all));
        return Sql.format(
                "%s%s %s FROM %s%s%s",
                keyword == null ? Sql.of("SELECT") : keyword, Sql.of(top), Sql.join(", ", list), from, where, ending);
    }

    public Plan.Scan scan(Context context, @Nullable Split split) {
        String relation = from instanceof From.Table table
                ? table.name().toString()
                : from.span().toString();
        if (split != null && from instanceof From.Table table) {
            context.hints().noteSplit(table);
        }
        return new Plan.Scan(
                whole(),
                slots.size(),
                context.hints().useFetchSize(from.span()),
                new Plan.Pushed(relation, List.copyOf(filters), List.copyOf(prefilters)),
                split);
    }
}

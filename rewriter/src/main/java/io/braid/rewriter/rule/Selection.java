package io.braid.rewriter.rule;

import io.braid.rewriter.lex.Span;
import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.plan.Split;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.syntax.Block;
import io.braid.rewriter.syntax.From;
import io.braid.rewriter.syntax.Predicate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A remote {@code SELECT} that a rule is putting together from pieces of the user's. */
public final class Selection {
    private final Splice splice;
    private final @Nullable Sql head;
    private final From from;
    private final Sql fromClause;
    private final List<Sql> slots = new ArrayList<>();
    private final List<Sql> conjuncts = new ArrayList<>();
    private final List<String> filters = new ArrayList<>();
    private final List<String> prefilters = new ArrayList<>();
    private Sql ending = Sql.EMPTY;

    private Selection(Splice splice, @Nullable Span head, From from, Span fromClause) {
        this.splice = splice;
        this.head = head == null ? null : splice.render(head);
        this.from = from;
        this.fromClause = splice.render(fromClause);
    }

    /** Keeps the block's select list, and any optimizer hint before it. */
    public static Selection of(Block block, Splice splice) {
        return new Selection(splice, block.span().through(block.selectList()), block.from(), block.fromClause());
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

    public void push(Predicate conjunct) {
        conjuncts.add(conjunct.asConjunct(splice));
        filters.add(conjunct.span().toString());
    }

    /** Pushes a conjunct that the driver checks again. */
    public void pushPrefilter(Predicate conjunct) {
        conjuncts.add(conjunct.asConjunct(splice));
        prefilters.add(conjunct.span().toString());
    }

    /** Sets what follows the {@code WHERE} clause; it must begin with a space. */
    public void endWith(Sql clauses) {
        ending = clauses;
    }

    public boolean isFiltered() {
        return !conjuncts.isEmpty();
    }

    public Sql whole() {
        return part(fromClause, List.of());
    }

    /** The query over another {@code FROM} clause, with more conjuncts. */
    public Sql part(Sql from, List<Sql> more) {
        List<Sql> list = new ArrayList<>();
        for (int slot = 0; slot < slots.size(); slot++) {
            // An alias keeps the user's ORDER BY from finding two columns of one name.
            list.add(head == null ? slots.get(slot) : Sql.format("%s AS braid_" + (slot + 1), slots.get(slot)));
        }
        if (head != null) {
            list.add(0, head);
        }
        List<Sql> all = Stream.concat(conjuncts.stream(), more.stream()).toList();
        Sql where = all.isEmpty() ? Sql.EMPTY : Sql.format(" WHERE %s", Sql.join(" AND ", all));
        return Sql.format(
                head == null ? "SELECT %s FROM %s%s%s" : "%s FROM %s%s%s", Sql.join(", ", list), from, where, ending);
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

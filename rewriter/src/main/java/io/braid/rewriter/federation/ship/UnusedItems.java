package io.braid.rewriter.federation.ship;

import io.braid.rewriter.query.Traits;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Naming;
import io.braid.rewriter.sql.syntax.SelectItem;
import io.braid.rewriter.sql.syntax.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Puts NULL in place of a subquery's items that nothing reads, as a query on a wide view leaves most of them, so that their columns are not shipped. */
record UnusedItems(Planning planning, Edits edits) {
    /** Outer blocks come first, as what they drop frees more of the inner ones. */
    void blank(Predicate<Block> isReduced) throws SQLException {
        List<Block> blocks = new ArrayList<>(planning.scopes.blocks());
        blocks.sort(Comparator.comparing(block -> -block.span().to()));
        for (Block block : blocks) {
            if (!isReduced.test(block)
                    && !edits.isGone(block.span())
                    && planning.scopes.onlyJoinsAndFilters(block)
                    && !block.hasStar()
                    && !new NeededColumns(planning, edits.gone()).readersNeedAll(block, new HashSet<>())) {
                blank(block);
            }
        }
    }

    private void blank(Block block) throws SQLException {
        List<Scopes.RelationColumn> outputs = planning.scopes.outputs(block);
        Set<String> read = planning.scopes.mentions().dottedNames().stream()
                .filter(name -> !block.span().contains(name.span()) && !edits.isGone(name.span()))
                .map(name -> Naming.ANY_CASE.fold(name.last()))
                .collect(Collectors.toSet());
        for (int i = 0; i < outputs.size(); i++) {
            SelectItem item = block.items().get(i);
            String label = outputs.get(i).name();
            if (!label.isEmpty()
                    && !read.contains(label.toLowerCase(Locale.ROOT))
                    && !edits.isGone(item.span())
                    && isShipped(item)) {
                edits.blank(item, planning.query.dialect().quote(label));
            }
        }
    }

    /** Whether it reads a shipped column, and does nothing but compute a value. */
    private boolean isShipped(SelectItem item) throws SQLException {
        Traits traits = planning.query.traits(item);
        if (!traits.isRowByRow()
                || traits.sideEffect() != null
                || traits.unsteady() != null
                || item.hasSubquery()
                || item.has(Term.Opaque.class)) {
            return false;
        }
        for (Term.Column name : planning.scopes.columnsIn(item)) {
            Scopes.Origin origin = planning.scopes.origin(name);
            if (origin != null && !origin.use().isOwn()) {
                return true;
            }
        }
        return false;
    }
}

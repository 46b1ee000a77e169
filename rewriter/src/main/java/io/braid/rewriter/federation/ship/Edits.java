package io.braid.rewriter.federation.ship;

import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.SelectItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Changes to a statement's select lists and aggregates, and the pieces of it that the server no longer sees. */
final class Edits {
    private final List<Span> gone;
    private final Map<Span, String> replaced = new HashMap<>();
    private final Set<Span> blank = new HashSet<>();
    private final Map<Block, String> added = new HashMap<>();

    Edits(List<Span> gone) {
        this.gone = new ArrayList<>(gone);
    }

    Edits copy() {
        Edits copy = new Edits(gone);
        copy.replaced.putAll(replaced);
        copy.added.putAll(added);
        copy.blank.addAll(blank);
        return copy;
    }

    List<Span> gone() {
        return gone;
    }

    boolean isGone(Span place) {
        return gone.stream().anyMatch(span -> span.contains(place));
    }

    /** With a text that reads the same columns. */
    void restate(Span piece, String text) {
        replaced.put(piece, text);
    }

    /** With a text that reads none of its columns. */
    void replace(Span piece, String text) {
        restate(piece, text);
        gone.add(piece);
    }

    /** Has a subquery give NULL under an item's label. */
    void blank(SelectItem item, String label) {
        replace(item.span(), "NULL AS " + label);
        blank.add(item.span());
    }

    boolean isBlank(SelectItem item) {
        return blank.contains(item.span());
    }

    /** At the end of a block's select list. */
    void addItems(Block block, List<String> items) {
        items.forEach(item -> added.merge(block, ", " + item, String::concat));
    }

    void applyReplacements(Splice splice) {
        replaced.forEach((span, text) -> splice.replaceApart(span, Sql.of(text)));
    }

    /** For after each item has its label. */
    void applyItems(Splice splice) {
        added.forEach((block, items) -> splice.wrap(block.selectList(), Sql.EMPTY, Sql.of(items + " ")));
    }
}

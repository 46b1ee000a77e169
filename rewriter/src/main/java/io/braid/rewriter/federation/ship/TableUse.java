package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Input;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.From;
import io.braid.rewriter.sql.syntax.Name;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One use of a stored table or view in a statement. Two are never equal. */
final class TableUse {
    final Name name;
    // Both are null if only the lexer has found it.
    final From.@Nullable Table node;
    final @Nullable Block block;
    final Input input;
    final Input.Table table;

    TableUse(Name name, From.@Nullable Table node, @Nullable Block block, Input.Table table) {
        this.name = name;
        this.node = node;
        this.block = block;
        this.table = table;
        this.input = new Input(table);
    }

    boolean isOwn() {
        return table.catalog().name() == null;
    }

    Expr.Ref column(int index) {
        return new Expr.Ref(input, index);
    }

    List<Expr.Ref> columns() {
        return IntStream.range(0, table.columns().size()).mapToObj(this::column).toList();
    }
}

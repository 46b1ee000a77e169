package io.braid.rewriter.rule.split;

import io.braid.rewriter.sql.Sql;
import java.util.AbstractList;
import java.util.Objects;
import java.util.function.IntFunction;

/** The queries of a split. Each is rendered when it is asked for, as there can be very many. */
final class Parts extends AbstractList<Sql> {
    private final String description;
    private final int size;
    private final IntFunction<Sql> render;

    Parts(String description, int size, IntFunction<Sql> render) {
        this.description = description;
        this.size = size;
        this.render = render;
    }

    String description() {
        return description;
    }

    @Override
    public Sql get(int index) {
        return render.apply(Objects.checkIndex(index, size));
    }

    @Override
    public int size() {
        return size;
    }
}

package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.Declined;
import org.jspecify.annotations.Nullable;

/** For a source of whose SQL nothing is known. */
record ColumnsOnly(String name) implements Renderer {
    @Override
    public @Nullable String template(Expr.Call call) {
        return null;
    }

    @Override
    public String constant(Expr.Constant constant) throws Declined {
        return Templates.plainConstant(constant).orElseThrow(() -> new Declined("Braid sends this source no values"));
    }

    @Override
    public void require(Rel.Select select) throws Declined {
        if (!select.where().isEmpty()
                || select.groupBy() != null
                || select.distinct()
                || !select.orderBy().isEmpty()
                || select.isLimited()
                || !(select.from() instanceof Input)) {
            throw refusal();
        }
    }

    @Override
    public void require(Rel.SetOperation operation) throws Declined {
        throw new Declined(name + " would compute this " + operation.operator() + " by its own rules");
    }

    @Override
    public void requireCondition(Expr condition) throws Declined {
        throw refusal();
    }

    private Declined refusal() {
        return new Declined("Braid only reads columns from " + name);
    }
}

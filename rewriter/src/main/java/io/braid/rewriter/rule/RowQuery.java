package io.braid.rewriter.rule;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Tail;
import io.braid.rewriter.sql.syntax.Term;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A statement that is one {@code SELECT}, whose rows are source rows: filtered, perhaps sorted and limited. */
public record RowQuery(Block block, Tail tail, long offset, OptionalLong limit) {
    public static RowQuery of(Context context) throws Declined {
        Block block = context.query().tree().top();
        if (block == null || !block.span().equals(context.query().statement())) {
            throw new Declined("the statement is not one plain SELECT");
        }
        Tail tail = block.requirePlainEnding();
        Term top = context.dialect().rowLimit() == RowLimit.TOP && !tail.isLimited() ? block.top() : null;
        Declined.unless(top != null || block.keepsAllRows(), "the source must compute " + block.modifiers());
        context.query().traits(block.selectList()).requireRowByRow();
        context.query().traits(tail.sortList()).requireRowByRow();
        return new RowQuery(
                block, tail, count(tail.offset(), context).orElse(0), count(top != null ? top : tail.limit(), context));
    }

    /** The text that decides each row: from the select list to the end of {@code WHERE}. */
    public Span body() {
        return new Span(
                block.span().tokens(), block.selectList().from(), block.ending().from());
    }

    public boolean isLimited() {
        return offset > 0 || limit.isPresent();
    }

    /** Puts the limit and the offset, if there are any, above a plan. */
    public Plan limit(Plan input) {
        return isLimited() ? new Plan.Limit(input, offset, limit.orElse(Long.MAX_VALUE)) : input;
    }

    private static OptionalLong count(@Nullable Term given, Context context) throws Declined {
        if (given == null) {
            return OptionalLong.empty();
        }
        OptionalLong count = given.count();
        if (given instanceof Term.Parameter parameter) {
            Object value = context.metadata().parameter(parameter.number());
            if (value instanceof Number number && number.toString().matches("\\d{1,18}")) {
                count = OptionalLong.of(number.longValue());
            }
        }
        Declined.unless(count.isPresent(), "the row limit or offset is not a plain count");
        return count;
    }
}

package io.braid.rewriter.rule;

import io.braid.rewriter.plan.Plan;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.lexer.Literals;
import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.lexer.TokenKind;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Tail;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A statement that is one {@code SELECT}, whose rows are source rows: filtered, perhaps sorted and limited. */
public record RowQuery(Block block, Tail tail, long offset, OptionalLong limit) {
    public static RowQuery of(Context context) throws Declined {
        Block block = context.query().tree().blockAt(context.query().statement());
        if (block == null) {
            throw new Declined("the statement is not one plain SELECT");
        }
        Span modifiers = block.modifiers();
        Tail tail = Tail.read(block.tail());
        boolean top = modifiers.is(0, "top")
                && context.dialect().rowLimit() == RowLimit.TOP
                && tail.limit() == null
                && tail.offset() == null
                && modifiers.rest(1).unwrap().size() == 1;
        Declined.unless(
                top || modifiers.isEmpty() || (modifiers.size() == 1 && modifiers.is(0, "all")),
                "the source must compute " + modifiers);
        context.query().traits(block.selectList()).requireRowByRow();
        context.query().traits(tail.orderBy()).requireRowByRow();
        return new RowQuery(
                block,
                tail,
                count(tail.offset(), context).orElse(0),
                count(top ? modifiers.rest(1).unwrap() : tail.limit(), context));
    }

    /** The text that decides each row: from the select list to the end of {@code WHERE}. */
    public Span body() {
        return new Span(
                block.span().tokens(),
                block.selectList().from(),
                block.span().to() - block.tail().size());
    }

    public boolean isLimited() {
        return offset > 0 || limit.isPresent();
    }

    /** Puts the limit and the offset, if there are any, above a plan. */
    public Plan limit(Plan input) {
        return isLimited() ? new Plan.Limit(input, offset, limit.orElse(Long.MAX_VALUE)) : input;
    }

    private static OptionalLong count(@Nullable Span token, Context context) throws Declined {
        if (token == null) {
            return OptionalLong.empty();
        }
        OptionalLong count = Literals.count(token);
        if (token.is(0, TokenKind.PARAMETER)) {
            Object value = context.metadata().parameter(token.parameter(0));
            if (value instanceof Number number && number.toString().matches("\\d{1,18}")) {
                count = OptionalLong.of(number.longValue());
            }
        }
        Declined.unless(count.isPresent(), "the row limit or offset is not a plain count");
        return count;
    }
}

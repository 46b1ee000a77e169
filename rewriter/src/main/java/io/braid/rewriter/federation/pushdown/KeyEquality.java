package io.braid.rewriter.federation.pushdown;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Type;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An equality by which the rows of one column count only if another has their key. */
public record KeyEquality(Restriction restriction, Key giver, Key taker) {
    /** A column, perhaps cast. */
    public record Key(Expr.Ref column, Cast cast) {
        public static Optional<Key> of(Expr operand) {
            Expr value = operand.unwidened();
            Cast cast = Cast.of(value);
            Expr inner = cast == Cast.NONE ? value : value.arguments().get(0).unwidened();
            return inner instanceof Expr.Ref column ? Optional.of(new Key(column, cast)) : Optional.empty();
        }
    }

    public enum Cast {
        NONE,
        TO_TEXT,
        TO_UUID;

        private static Cast of(Expr value) {
            if (value.is(Operator.TO_TEXT)) {
                return TO_TEXT;
            }
            return value.is(Operator.CONVERT) && value.type().is(Type.Kind.UUID) ? TO_UUID : NONE;
        }
    }

    static Optional<KeyEquality> of(Restriction restriction, Expr giver, Expr taker) {
        return Key.of(giver)
                .flatMap(from -> Key.of(taker).map(to -> new KeyEquality(restriction, from, to)))
                .filter(KeyEquality::findsRows);
    }

    public boolean isOfTexts() {
        return giver.cast == Cast.TO_TEXT || taker.cast == Cast.TO_TEXT;
    }

    /** {@code holder} is the table's column that has the giver's values, if that is known. */
    public JoinKeys keys(Catalog.@Nullable StoredColumn holder) {
        return new JoinKeys(giver.column.type(), giver.cast == Cast.NONE ? holder : null, taker.column);
    }

    /** A uuid has many spellings, so a text that is cast to one can give keys but not take them. */
    private boolean findsRows() {
        Type target = taker.column.type();
        return (taker.cast != Cast.TO_UUID || target.is(Type.Kind.UUID))
                && JoinKeys.suit(giver.column.type(), target, isOfTexts());
    }
}

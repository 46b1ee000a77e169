package io.braid.rewriter.rule.range;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Context;
import io.braid.rewriter.spi.BucketSyntax;
import io.braid.rewriter.spi.Phrasings;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.syntax.Block;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Puts a query's joins that no bucket could serve as they stand into words that mean the same, and that one can. */
final class Restatements {
    private Restatements() {}

    /** Empty if it has none of those. */
    static Optional<Query> of(List<Block> blocks, Context context) throws SQLException, Declined {
        Query query = context.query();
        Phrasings phrasings =
                query.dialect().bucketSyntax().map(BucketSyntax::phrasings).orElse(null);
        if (phrasings == null || !query.isRead() || query.isTranslated()) {
            return Optional.empty();
        }
        Splice splice = query.splice();
        for (Block block : blocks) {
            Splice edits = splice.copy();
            try {
                Scope scope = Scope.of(block, context);
                RunningTotal.restate(scope, edits, phrasings, context);
                RunningJoin.restate(scope, edits, phrasings, context);
                NoLaterRow.restate(scope, edits, phrasings, context);
                EitherPoint.restate(scope, edits, context);
                RowBetween.restate(block, edits, context);
                splice = edits;
            } catch (Declined declined) {
                context.decline("RangeJoin in other words", declined);
            }
        }
        return splice.isEmpty() ? Optional.empty() : Optional.of(query.edited(splice));
    }
}

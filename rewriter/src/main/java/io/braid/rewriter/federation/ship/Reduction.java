package io.braid.rewriter.federation.ship;

import io.braid.rewriter.sql.lexer.Span;
import io.braid.rewriter.sql.syntax.Block;
import java.util.List;
import java.util.Map;

/**
 * Joins, groups or limits a block's rows before they are shipped. The server still runs the block as typed, on what is left:
 *
 * <pre>
 * SELECT initcap(c.city), avg(o.total) FROM crm.s.customers c JOIN crm.s.orders o ON ... GROUP BY 1
 *
 * SELECT c.city, sum(o.total), count(o.total) FROM s.customers c JOIN s.orders o ON ... GROUP BY c.city   -- shipped
 * SELECT initcap(braid_1.city), (sum(braid_1.braid_part_1) / sum(braid_1.braid_part_2)) FROM shipped AS braid_1 GROUP BY 1
 * </pre>
 *
 * The first step groups by every column that the second reads, and by its exact value. So its groups are at least as fine as the server's.
 *
 * @param repeating what follows the alias, if each shipped row stands for several
 * @param edits what replaces each piece of the block, other than its conditions and its {@code FROM} clause
 * @param dropped the conditions that hold for all that is shipped
 * @param gone the pieces of the block that the server no longer sees
 */
record Reduction(
        Block block,
        ShippedTable table,
        String alias,
        String repeating,
        Map<Span, String> edits,
        List<Span> dropped,
        List<Span> gone) {
    /** What the first step does besides joining and filtering. */
    enum Work {
        /** Its groups are the server's own, so it can also count distinct values, and keep only the first groups. */
        FINAL_GROUPS,
        /** It groups by keys such as {@code year(day)} themselves, and sends one of the days for each. */
        GROUPS_BY_KEYS,
        GROUPS,
        /** It sends equal rows once, with their count, for aggregates that only the server can compute. */
        REPEATS,
        LIMITS,
        JOINS
    }
}

package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.From;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table as it was at one moment, which gives any number of connections one snapshot.
 *
 * @param momentQuery gives the present moment as a whole number in its first cell; {@code %s} is the table
 * @param clause {@code %s} is that number
 */
public record TimeTravel(String momentQuery, String clause, boolean followsAlias) {
    /** The table and its alias, fixed at the present moment. */
    public Sql pin(From.Table table, SourceMetadata metadata) throws SQLException, Declined {
        String name = table.name().toString();
        List<List<@Nullable String>> rows = metadata.rows(Sql.of(momentQuery.replace("%s", name)));
        String moment = rows.isEmpty() ? "" : String.valueOf(rows.get(0).get(0));
        Declined.unless(moment.matches("\\d+"), "the source gives no moment at which to read " + name);
        String alias = table.alias() == null ? "" : " " + table.alias();
        String asOf = " " + clause.replace("%s", moment);
        return Sql.of(name + (followsAlias ? alias + asOf : asOf + alias));
    }
}

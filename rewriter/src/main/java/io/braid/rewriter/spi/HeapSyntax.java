package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Sql;
import java.util.List;
import java.util.OptionalLong;

/** The SQL with which parts of a scan keep to some pages, and to the tables that they were planned on. */
public interface HeapSyntax {
    /** What a plan calls a row's place. */
    String position();

    /** The conditions for rows on pages from {@code first} on, and before {@code end} if that is given. */
    List<Sql> onPages(String alias, long first, OptionalLong end);

    /** A table without its partitions and children. */
    Sql only(Sql table);

    /** A condition that fails the query if a name has come to mean another table. */
    Sql isSameTable(String name, long id);

    /** The column that says which partition or child a row is in. */
    Sql tableId(String alias);

    Sql isOneOf(Sql tableId, List<Long> ids);
}

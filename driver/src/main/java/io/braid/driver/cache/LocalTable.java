package io.braid.driver.cache;

import io.braid.driver.spi.CancellationScope;
import io.braid.rewriter.federation.model.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Rows that stay in the local engine, for many statements to query at once. */
public interface LocalTable extends AutoCloseable {
    /** The type to give for decimals of no fixed size. They are held as numbers if they all have one scale, and otherwise as their texts. */
    Type UNSIZED = Type.opaque("numeric");

    /** Takes the rows of a query. */
    interface Reader {
        long read(ResultSet rows) throws SQLException;
    }

    /** Those of its columns, as they are held. */
    List<Type> types();

    long rows();

    long memoryBytes();

    long diskBytes();

    long query(String sql, CancellationScope scope, Reader reader) throws SQLException;

    @Override
    void close() throws SQLException;
}

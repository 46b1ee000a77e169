package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The sources that one statement can name. */
public interface Catalogs {
    /** The catalog with this name, which may be the connection's own; that one for null. */
    Catalog get(@Nullable Identifier name) throws SQLException;

    /** The time zone in which the statement reads and shows times. */
    ZoneId zone() throws SQLException;
}

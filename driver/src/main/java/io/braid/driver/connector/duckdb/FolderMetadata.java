package io.braid.driver.connector.duckdb;

import io.braid.driver.config.ConnectionFactory;
import io.braid.driver.connector.standard.StandardMetadata;
import io.braid.driver.files.Folder;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Estimate;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.Lexer;
import io.braid.rewriter.sql.syntax.Name;
import io.braid.rewriter.sql.syntax.TableNames;
import java.sql.SQLException;
import java.util.Optional;

/** A file's rows have been counted by the time that a query of it is estimated. */
final class FolderMetadata extends StandardMetadata {
    private final CancellationScope scope;

    FolderMetadata(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
        this.scope = scope;
    }

    /** The one table of a query that Braid has written. */
    static Name tableIn(String query, Dialect dialect) {
        return TableNames.in(
                        Lexer.lex(query, dialect.lexicalRules(false), false).all())
                .get(0);
    }

    Folder folder() throws SQLException {
        ConnectionFactory factory = user.pool().factory();
        return new Folder(Folder.at(factory.server()), factory.properties());
    }

    FileTable read(Folder.Entry entry) throws SQLException {
        return FileTable.of(folder(), entry, user.connection(), scope);
    }

    @Override
    public boolean hasEstimates() {
        return true;
    }

    @Override
    public Optional<Estimate> estimate(Sql query) throws SQLException {
        double rows = (double)
                read(folder().find(tableIn(query.text(), user.dialect()).last().value()))
                        .rows();
        return Optional.of(Estimate.ofScan(rows, rows * Estimate.TYPICAL_ROW_BYTES));
    }
}

package io.braid.driver.connector.standard;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Source;
import java.sql.SQLException;

/** Only a few questions are put to such a source, and its codes mean little to anybody. So a refusal is given in its own words. */
final class StandardProbe extends Probe {
    private boolean hasSentParameters;

    StandardProbe(Source.User user, RemoteQuery.Bindings bindings, CancellationScope scope) {
        super(user, bindings, scope);
    }

    @Override
    public <T> T run(Addition kind, RemoteQuery query, Answer<T> answer) throws SQLException {
        hasSentParameters =
                kind != Addition.CATALOG && !query.sql().parameters().isEmpty();
        return super.run(kind, query, answer);
    }

    /** The words could quote a parameter, or in a complaint about data a stored value. */
    @Override
    public String summary(SQLException e) {
        return hasSentParameters || String.valueOf(e.getSQLState()).startsWith("22") ? super.summary(e) : words(e);
    }
}

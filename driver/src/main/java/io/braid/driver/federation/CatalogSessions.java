package io.braid.driver.federation;

import io.braid.driver.engine.Session;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.support.Resources;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Errors;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The sources that one statement has named so far. */
final class CatalogSessions implements Catalogs, AutoCloseable {
    private final OtherCatalogs others;
    private final CancellationScope scope;
    private final CatalogSession own;
    private final Map<String, CatalogSession> attached = new ConcurrentHashMap<>();
    private @Nullable ZoneId zone;

    CatalogSessions(Session session, OtherCatalogs others, CancellationScope scope) {
        this.others = others;
        this.scope = scope;
        this.own = new CatalogSession(null, session, scope, null);
    }

    @Override
    public CatalogSession get(@Nullable Identifier name) throws SQLException {
        if (name != null && others.contains(name.value())) {
            return get(name.value().toLowerCase(Locale.ROOT));
        }
        if (name != null
                && !name.value().equalsIgnoreCase(own.session().connection().getCatalog())) {
            throw new SQLSyntaxErrorException(
                    "There is no catalog " + name + ". The catalogs are " + String.join(", ", others.names())
                            + "; add one with braid.catalog." + name.value() + ".url.",
                    SqlState.INVALID_CATALOG.code());
        }
        return own;
    }

    CatalogSession own() {
        return own;
    }

    CatalogSession get(String lowerCaseName) throws SQLException {
        CatalogSession opened = attached.get(lowerCaseName);
        if (opened == null) {
            opened = others.attach(lowerCaseName, scope);
            attached.put(lowerCaseName, opened);
        }
        return opened;
    }

    @Override
    public ZoneId zone() throws SQLException {
        if (zone == null) {
            String name = own.access().zone();
            // A server may read an offset in a zone's name with the opposite sign to Java.
            if (!ZoneId.getAvailableZoneIds().contains(name)) {
                throw Errors.unsupported("times in the zone " + name + " (set one by its name, such as Europe/Berlin)");
            }
            zone = ZoneId.of(name);
        }
        return zone;
    }

    @Override
    public void close() throws SQLException {
        Resources.closeAll(List.copyOf(attached.keySet()).stream()
                .map(attached::remove)
                .filter(Objects::nonNull)
                .toList());
    }
}

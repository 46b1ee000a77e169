package io.braid.driver.federation;

import static java.util.Objects.requireNonNull;

import io.braid.driver.cache.CachedView;
import io.braid.driver.cache.CachedViews;
import io.braid.driver.config.Config;
import io.braid.driver.spi.Likeness;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.rule.Tables;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the cached view that one session may share. It asks anew for each statement, as roles, settings, policies and definitions all change. */
record CopyUses(
        FederatedStatement statement,
        CatalogSession own,
        @Nullable Stage stage) {
    /** The statement is to read the view live. The message is the reason. */
    static SQLException unusable(String reason) {
        return new SQLNonTransientException(reason, SqlState.FEATURE_NOT_SUPPORTED.code());
    }

    /** The view's name is in lower case. */
    CachedView find(String view) throws SQLException {
        OtherCatalogs catalogs = statement.catalogs();
        Config config = catalogs.config();
        try {
            Likeness likeness = own.access().likeness();
            Declined.unless(stage != null, "Braid does not know this version or mode of the driver");
            requireNonNull(stage).requireUsualResults();
            Query definition =
                    catalogs.wholeView(statement.session(), view, "*").query();
            Set<String> named = catalogs.namedIn(definition);
            Declined.unless(named.stream().allMatch(catalogs::contains), "it reads Braid's own tables");
            for (Query text : new Tables(definition, own.metadata()).requireSameInAnySession(named)) {
                requireNonNull(stage).requirePortableCalls(text);
            }
            List<String> meaning = new ArrayList<>(List.of(definition.text(), likeness.key()));
            named.forEach(catalog -> meaning.add(catalogs.login(catalog)));
            CachedViews.Key key = new CachedViews.Key(
                    config.factory().identity(),
                    view,
                    requireNonNull(config.caches().get(view)),
                    meaning);
            return CachedViews.of(key, config.settings().memoryLimit(), new CopyLoader(config, view, likeness));
        } catch (Declined declined) {
            throw unusable(declined.reason());
        }
    }
}

package io.braid.driver.source;

import io.braid.driver.pool.ReaderPool;
import io.braid.driver.vendor.CopyingVendor;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.driver.vendor.Vendor;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.MySqlDialect;
import io.braid.rewriter.lex.LexicalRules;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * A server, as one execution sees it.
 *
 * @param lanes null if Braid knows neither the server nor its driver beyond JDBC
 */
public record Source(SourceFacts facts, @Nullable Lanes lanes) {
    /** The user's connection, with what belongs to it. */
    public record User(
            Connection connection, @Nullable Vendor vendor, Dialect dialect, SessionMarks marks, ReaderPool pool) {
        /** Whether rows can be copied, and so read in the background. Otherwise they must be read where they are. */
        public boolean copiesRows() {
            return vendor instanceof CopyingVendor;
        }
    }

    public static Source of(User user, RemoteQuery.Binder binder, Watch watch) {
        Vendor vendor = user.vendor();
        if (vendor != null && user.dialect() instanceof MySqlDialect dialect) {
            Probe probe = new Probe(user.connection(), binder, watch);
            MySqlSession session = new MySqlSession(probe, vendor, dialect, user.marks());
            SourceFacts facts = new MySqlFacts(probe, session);
            return new Source(facts, new MySqlLanes(session, facts, user.pool()));
        }
        if (vendor != null && user.dialect().family() == LexicalRules.Family.POSTGRES) {
            Probe probe = new PostgresProbe(vendor, binder, watch);
            PostgresSession session = new PostgresSession(probe, vendor, user.marks());
            SourceFacts facts = new PostgresFacts(probe, session);
            return new Source(facts, new PostgresLanes(session, facts, user.pool()));
        }
        return new Source(
                new StandardFacts(new Probe(user.connection(), binder, watch), user.dialect(), user.marks()), null);
    }
}

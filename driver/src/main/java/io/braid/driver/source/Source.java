package io.braid.driver.source;

import io.braid.driver.pool.ReaderPool;
import io.braid.driver.vendor.RemoteQuery;
import io.braid.driver.vendor.Vendor;
import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.lex.LexicalRules;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * A server, as one execution sees it.
 *
 * @param lanes null if the vendor's rows cannot be copied, so that they must be read where they are
 */
public record Source(SourceFacts facts, @Nullable Lanes lanes) {
    /** The user's connection, with what belongs to it. */
    public record User(
            Connection connection, @Nullable Vendor vendor, Dialect dialect, SessionMarks marks, ReaderPool pool) {}

    public static Source of(User user, RemoteQuery.Binder binder, Watch watch) {
        Vendor vendor = user.vendor();
        LexicalRules.Family family = user.dialect().family();
        if (vendor == null || family == LexicalRules.Family.STANDARD) {
            return new Source(
                    new StandardFacts(new Probe(user.connection(), binder, watch), user.dialect(), user.marks()), null);
        }
        if (family == LexicalRules.Family.MYSQL) {
            Probe probe = new Probe(user.connection(), binder, watch);
            MySqlSession session = new MySqlSession(probe, vendor, user.marks());
            SourceFacts facts = new MySqlFacts(probe, session);
            return new Source(facts, new MySqlLanes(session, facts, user.pool()));
        }
        Probe probe = new PostgresProbe(vendor, binder, watch);
        PostgresSession session = new PostgresSession(probe, vendor, user.marks());
        SourceFacts facts = new PostgresFacts(probe, session);
        return new Source(facts, new PostgresLanes(session, facts, user.pool()));
    }
}

package io.braid.it;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The server's own view of the other connections to one scratch database. */
public final class Activity {
    private final Target target;
    private final Connection observer;

    public Activity(Target target, Database database) throws SQLException {
        this.target = target;
        this.observer = database.stock();
    }

    public List<String> connected() throws SQLException {
        return ids("TRUE");
    }

    /** Those that are running a query, or on PostgreSQL are between two fetches or otherwise in a transaction. */
    public List<String> busy() throws SQLException {
        return ids(target.choose("state <> 'idle'", "INFO IS NOT NULL"));
    }

    /** Those that are running a query at this moment. */
    public List<String> running() throws SQLException {
        return ids(target.choose("state = 'active'", "INFO IS NOT NULL"));
    }

    public void disconnect(String id) throws SQLException {
        Sql.execute(observer, target.choose("SELECT pg_terminate_backend(" + id + ")", "KILL " + id));
    }

    private List<String> ids(String condition) throws SQLException {
        String others = target.choose("""
                SELECT pid FROM pg_stat_activity
                WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()""", """
                SELECT ID FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND ID <> CONNECTION_ID()""");
        return Sql.rows(observer, others + " AND " + condition);
    }
}

package io.braid.it;

import io.braid.testkit.JdbcUrl;
import java.sql.SQLException;
import java.util.UUID;

/** A login with no privileges. Users belong to the server, so it must be closed before its database is. */
public record ScratchUser(Target target, Database database, String name, Database view) implements AutoCloseable {
    public static ScratchUser create(Target target, Database database, String suffix) throws SQLException {
        String name = database.name() + "_" + suffix;
        String password = UUID.randomUUID().toString();
        database.execute("CREATE USER " + name + target.choose(" PASSWORD '", " IDENTIFIED BY '") + password + "'");
        JdbcUrl url = JdbcUrl.parse(database.url());
        String parameters = url.parameters()
                .replaceFirst("\\buser=[^&]*", "user=" + name)
                .replaceFirst("\\bpassword=[^&]*", "password=" + password);
        return new ScratchUser(
                target,
                database,
                name,
                database.at(new JdbcUrl(url.scheme(), url.host(), url.port(), url.database(), parameters)));
    }

    public void grant(String privileges) throws SQLException {
        database.execute("GRANT " + privileges + " TO " + name);
    }

    /** Lets it read a table, and on MySQL take the lock that readers need. */
    public void allowReading(String table) throws SQLException {
        grant("SELECT ON " + table);
        if (target != Target.POSTGRES) {
            grant("LOCK TABLES ON " + database.name() + ".*");
        }
    }

    public void setPassword(String password) throws SQLException {
        database.execute("ALTER USER " + name + target.choose(" PASSWORD '", " IDENTIFIED BY '") + password + "'");
    }

    @Override
    public void close() throws SQLException {
        view.close();
        if (target == Target.POSTGRES) {
            database.execute("DROP OWNED BY " + name + " CASCADE");
        }
        database.execute("DROP USER " + name);
    }
}

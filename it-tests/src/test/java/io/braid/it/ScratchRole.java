package io.braid.it;

import java.sql.SQLException;

/** A role with no privileges. Roles belong to the server, so it must be closed before its database is. */
public record ScratchRole(Target target, Database database, String name) implements AutoCloseable {
    public static ScratchRole create(Target target, Database database) throws SQLException {
        String name = database.name() + "_role";
        database.execute("CREATE ROLE " + name, "GRANT " + name + " TO CURRENT_USER");
        return new ScratchRole(target, database, name);
    }

    @Override
    public void close() throws SQLException {
        if (target == Target.POSTGRES) {
            database.execute("DROP OWNED BY " + name + " CASCADE");
        }
        database.execute("DROP ROLE " + name);
    }
}

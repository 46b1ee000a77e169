package io.braid.driver.federation;

import io.braid.driver.spi.RemoteQuery;
import io.braid.driver.spi.Stage;
import io.braid.rewriter.sql.Sql;
import java.io.InputStream;
import java.io.Reader;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters of a statement that the connection's own server finishes: the user's, and after those the shipped rows. */
final class ShippedParameters implements Stage.Values {
    private final RemoteQuery.Bindings users;
    private final int usersCount;
    private final Stage stage;
    private final List<String> texts = new ArrayList<>();

    ShippedParameters(FederatedStatement statement, Stage stage) {
        this.users = statement.bindings();
        this.usersCount = statement.query().parameterCount();
        this.stage = stage;
    }

    static boolean isReadOnce(@Nullable Object value) {
        return value instanceof InputStream || value instanceof Reader;
    }

    @Override
    public Sql add(String text) {
        texts.add(text);
        return new Sql("?", List.of(usersCount + texts.size()));
    }

    /** For a statement's text once it has been read anew, so that its parameters count from 1. */
    RemoteQuery.Bindings of(Sql statement) {
        return new Bound(statement.parameters(), false);
    }

    /** The same for a statement that is only described. A parameter that is not set yet, or can be read only once, is NULL. */
    RemoteQuery.Bindings forDescribing(Sql statement) {
        return new Bound(statement.parameters(), true);
    }

    private final class Bound implements RemoteQuery.Bindings {
        private final List<Integer> originals;
        private final boolean describes;

        Bound(List<Integer> originals, boolean describes) {
            this.originals = originals;
            this.describes = describes;
        }

        @Override
        public boolean isPrepared() {
            return true;
        }

        @Override
        public void configure(PreparedStatement target) throws SQLException {
            stage.configure(target);
        }

        @Override
        public void bind(int number, PreparedStatement target, int index) throws SQLException {
            int original = originals.get(number - 1);
            if (describes) {
                target.setNull(index, Types.NULL);
            }
            if (original > usersCount) {
                stage.bind(target, index, texts.get(original - usersCount - 1));
            } else if (!describes || !isReadOnce(users.value(original))) {
                users.bind(original, target, index);
            }
        }

        @Override
        public @Nullable Object value(int number) {
            int original = originals.get(number - 1);
            return original <= usersCount ? users.value(original) : texts.get(original - usersCount - 1);
        }
    }
}

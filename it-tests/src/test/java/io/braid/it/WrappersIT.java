package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;

/** A program never leaves Braid by accident, and can always leave it by {@code unwrap}. */
class WrappersIT {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";
    private static final String QUERY = "SELECT id FROM t";

    @OnAllTargets
    void statementsAndResultsLeadBackToBraid(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            Connection braid = database.braid();

            Statement statement = braid.createStatement();
            assertThat(statement.getConnection()).isSameAs(braid);
            assertThat(statement.executeQuery(QUERY).getStatement()).isSameAs(statement);
            statement.execute(QUERY);
            assertThat(statement.getResultSet().getStatement()).isSameAs(statement);

            PreparedStatement prepared = braid.prepareStatement(QUERY);
            assertThat(prepared.getConnection()).isSameAs(braid);
            assertThat(prepared.executeQuery().getStatement()).isSameAs(prepared);
        }
    }

    @OnAllTargets
    void metadataAndGeneratedKeysLeadBackToBraid(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            Connection braid = database.braid();
            DatabaseMetaData metadata = braid.getMetaData();
            assertThat(metadata.getConnection()).isSameAs(braid);
            assertLeadsOnlyTo(braid, metadata.getTables(null, null, "t", null));

            Statement insert = braid.createStatement();
            insert.executeUpdate("INSERT INTO t VALUES (1)", Statement.RETURN_GENERATED_KEYS);
            assertLeadsOnlyTo(braid, insert.getGeneratedKeys());
        }
    }

    @OnAllTargets
    void unwrapReachesTheVendorsObjects(Target target) throws SQLException {
        try (Database database = target.database(TABLE)) {
            Connection stock = database.stock();
            Connection braid = database.braid();
            assertUnwraps(braid, stock);
            assertUnwraps(braid.getMetaData(), stock.getMetaData());
            assertUnwraps(braid.createStatement(), stock.createStatement());
            assertUnwraps(braid.prepareStatement(QUERY), stock.prepareStatement(QUERY));
            assertUnwraps(
                    braid.createStatement().executeQuery(QUERY),
                    stock.createStatement().executeQuery(QUERY));
        }
    }

    @OnAllTargets
    void unwrapPrefersBraidAndRefusesStrangers(Target target) throws SQLException {
        try (Database database = target.database()) {
            Connection braid = database.braid();
            assertThat(braid.unwrap(Connection.class)).isSameAs(braid);
            assertThat(braid.isWrapperFor(Runnable.class)).isFalse();
            assertThatThrownBy(() -> braid.unwrap(Runnable.class)).isInstanceOf(SQLException.class);
        }
    }

    private static void assertUnwraps(Wrapper braid, Wrapper stock) throws SQLException {
        Class<?> vendorType = stock.getClass();
        assertThat(braid).isNotInstanceOf(vendorType);
        assertThat(braid.isWrapperFor(vendorType)).as(vendorType.getName()).isTrue();
        assertThat((Object) braid.unwrap(vendorType)).isInstanceOf(vendorType);
    }

    /** JDBC lets a result that no query made have no statement. */
    private static void assertLeadsOnlyTo(Connection braid, ResultSet result) throws SQLException {
        Statement statement = result.getStatement();
        assertThat(statement == null ? braid : statement.getConnection()).isSameAs(braid);
    }
}

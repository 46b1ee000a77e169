package io.braid.it.federate;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Database;
import io.braid.it.Sql;
import io.braid.it.Target;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Catalogs that wait for no keys of one another work at the same time. */
class ReadAheadIT {
    /** Each view's row comes only once the other's query has been seen running. */
    @ParameterizedTest
    @CsvSource({"server", "local"})
    void twoCatalogsAreReadAtOnce(String joinAt) throws SQLException {
        String meet = """
                CREATE FUNCTION meet(other text) RETURNS bool LANGUAGE plpgsql AS $$ BEGIN
                  FOR i IN 1..50 LOOP
                    PERFORM pg_sleep(0.05), pg_stat_clear_snapshot();
                    IF EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND state = 'active' AND query LIKE '%' || other || '%') THEN
                      PERFORM pg_sleep(0.2);
                      RETURN true;
                    END IF;
                  END LOOP;
                  RETURN false;
                END $$""";
        try (Database here = Target.POSTGRES.database();
                Database there = Target.POSTGRES.database(
                        meet,
                        "CREATE VIEW east AS SELECT meet('west') AS met",
                        "CREATE VIEW west AS SELECT meet('east') AS met")) {
            Connection braid = here.braid(
                    "braid.catalog.a.url", there.url(), "braid.catalog.b.url", there.url(), "braid.joinAt", joinAt);

            assertThat(Sql.rows(braid, "SELECT * FROM a.public.east, b.public.west"))
                    .containsExactly("t|t");
        }
    }
}

package io.braid.it.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.it.Database;
import io.braid.it.Eventually;
import io.braid.it.OnServersEachWay;
import io.braid.it.Orders;
import io.braid.it.Scans;
import io.braid.it.Sql;
import io.braid.it.Target;
import io.braid.it.Way;
import io.braid.testkit.JdbcUrl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.FutureTask;

/** A statement that has to wait for an open result to be spooled. */
class SpoolIT {
    @OnServersEachWay
    void pastTheLimitTheResultFailsAndTheStatementRuns(Target target, Way way) throws SQLException {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Connection braid =
                    way.connect(database.at(JdbcUrl.parse(database.url()).withParameter("braid.spoolLimit", "2MB")));
            ResultSet result = way.prepare(braid, Scans.LARGE).execute();

            Sql.execute(braid, "DELETE FROM orders WHERE id = 1");

            assertThatThrownBy(() -> Sql.rows(result))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            error -> assertThat(error.getSQLState()).isEqualTo("53400"))
                    .hasMessageContaining("braid.spoolLimit (2 MB)");
            ResultSet smaller = way.prepare(braid, "SELECT REPEAT(note, 4) FROM orders WHERE id > 0")
                    .execute();
            Sql.execute(braid, "DELETE FROM orders WHERE id = 2");
            assertThat(Sql.rows(smaller)).hasSize(Scans.ROWS - 1);
        }
    }

    @OnServersEachWay
    void theWaitHeedsATimeoutAndACancel(Target target, Way way) throws Exception {
        try (Database database = Orders.in(target, Scans.ROWS)) {
            Connection braid = way.connect(database);
            ResultSet slow = way.prepare(braid, Scans.SLOW).execute();
            long start = System.nanoTime();

            try (PreparedStatement delete = braid.prepareStatement("DELETE FROM orders WHERE id = ?")) {
                delete.setInt(1, 1);
                delete.setQueryTimeout(1);
                assertThatThrownBy(delete::executeUpdate)
                        .isInstanceOf(target.timeoutClass())
                        .hasMessageContaining("timeout");

                delete.setQueryTimeout(0);
                FutureTask<Integer> waiting = new FutureTask<>(delete::executeUpdate);
                new Thread(waiting).start();
                Eventually.soon(() -> {
                    delete.cancel();
                    assertThat(waiting).isDone();
                });
                assertThatThrownBy(waiting::get).hasMessageContaining("cancelled");
            }

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Eventually.SOON.multipliedBy(2));
            slow.close();
            assertThat(Sql.rows(braid, "SELECT MIN(id) FROM orders")).containsExactly("1");
        }
    }
}

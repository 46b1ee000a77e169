package io.braid.spark.scan;

import io.braid.driver.support.Call;
import java.sql.SQLException;

/** An {@link SQLException}, where Spark allows no checked one. */
final class ScanException extends RuntimeException {
    private ScanException(SQLException cause) {
        super(cause.getMessage(), cause);
    }

    static <T> T guard(Call<T> call) {
        try {
            return call.call();
        } catch (SQLException e) {
            throw new ScanException(e);
        }
    }
}

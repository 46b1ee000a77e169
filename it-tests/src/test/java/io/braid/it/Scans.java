package io.braid.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Queries of {@link Orders} that are still running at the server after their first rows have come. */
public final class Scans {
    public static final int ROWS = 5_000;

    /** 50 MB, which is more than the sockets between the server and a reader can hold. */
    public static final String LARGE = "SELECT id, REPEAT(note, 100) AS text FROM orders WHERE note <> ''";

    /** A thousand quick rows, and then a minute or more of work. */
    public static final String SLOW = """
            SELECT id, note, LENGTH(REVERSE(REPEAT(note, CASE WHEN id > 1000 THEN 100000 ELSE 1 END))) FROM orders WHERE note <> ''""";

    private Scans() {}

    /** Reads the rest of {@link #LARGE}, and checks that with the current row it is the whole table. */
    public static void assertRestCompletesTheTable(ResultSet result) throws SQLException {
        List<Integer> ids = new ArrayList<>();
        do {
            int id = result.getInt("id");
            assertThat(result.getString("text")).startsWith("Note " + id + ".").hasSize(10_000);
            ids.add(id);
        } while (result.next());
        ids.sort(null);
        assertThat(ids).isEqualTo(IntStream.rangeClosed(1, ROWS).boxed().toList());
    }
}

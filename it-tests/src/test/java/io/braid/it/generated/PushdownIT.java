package io.braid.it.generated;

import io.braid.it.Database;
import io.braid.it.Split;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.sql.SQLException;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whoever finishes a statement, the conditions and keys that its sources are sent lose no row and add none. */
class PushdownIT {
    private static final int QUERIES = Integer.getInteger("pushdown.queries", 100);
    private static final long SEED = Long.getLong("pushdown.seed", 1);

    @ParameterizedTest
    @CsvSource({"POSTGRES, POSTGRES", "POSTGRES, MYSQL", "MYSQL, POSTGRES"})
    void nestedQueriesGiveTheOwnServersRows(Target here, Target there) throws SQLException {
        Tally tally = new Tally("Nested queries from " + here + " to " + there);
        Random random =
                new Random(SEED + 31L * here.name().hashCode() + there.name().hashCode());
        try (Database own = create(here);
                Database other = create(there)) {
            Split split = new Split(own, other, tally).inEveryWay();
            String catalog = "other." + there.choose("public", other.name()) + ".";
            for (int i = 0; i < QUERIES; i++) {
                String query = NestedQueries.draw(random, here == Target.POSTGRES);
                if (query.contains("~")) {
                    split.compare(query.replace("~", ""), query.replace("~", catalog));
                }
            }
        }
        Split.conclude(tally);
    }

    /** The table {@code many} is large enough to be sent the own tables' keys. */
    private static Database create(Target target) throws SQLException {
        String many = IntStream.range(0, 1_200)
                .mapToObj(i -> "(" + i + ", " + (i + 1) + ")")
                .collect(Collectors.joining(", "));
        Database database = target.database();
        Map<String, String> rows = Map.of(
                "a", "(0, 1), (1, 1), (1, 3), (2, NULL), (NULL, 2), (4, 4), (3, 0)",
                "b", "(1, 2), (1, 2), (2, 4), (3, 3), (NULL, NULL), (5, 0)",
                "c", "(0, 0), (1, 4), (2, 2), (2, NULL), (NULL, 1), (6, 3)",
                "d", "(1, 1), (3, NULL), (4, 2), (NULL, 0)",
                "many", many + ", (NULL, 1), (2, NULL)");
        for (Map.Entry<String, String> table : rows.entrySet()) {
            database.execute(
                    "CREATE TABLE " + table.getKey() + " (k INT, x INT)",
                    "INSERT INTO " + table.getKey() + " VALUES " + table.getValue(),
                    target.choose("ANALYZE ", "ANALYZE TABLE ") + table.getKey());
        }
        return database;
    }
}

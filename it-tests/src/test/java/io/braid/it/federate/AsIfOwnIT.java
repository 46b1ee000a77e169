package io.braid.it.federate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.it.Answer;
import io.braid.it.Database;
import io.braid.it.Split;
import io.braid.it.Tally;
import io.braid.it.Target;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A catalog's table gives what the same table in the connection's own database does. A line of a script sets up {@code own:},
 * {@code other:} or {@code both:}, or is a query, in which {@code ~} stands before a catalog's table and {@code @} for a join. After
 * {@code refused WORD:}, the query must be refused with that word.
 */
class AsIfOwnIT {
    @ParameterizedTest
    @CsvSource({
        "forms-postgres-to-postgres, POSTGRES, POSTGRES",
        "forms-postgres-to-mysql, POSTGRES, MYSQL",
        "forms-mysql-to-mysql, MYSQL, MYSQL",
        "labels-mysql-to-mysql, MYSQL, MYSQL",
        "types-mysql-to-postgres, MYSQL, POSTGRES",
        "latin1-mysql-to-postgres, MYSQL, POSTGRES"
    })
    void script(String name, Target here, Target there) throws IOException, SQLException {
        Tally tally = new Tally(name);
        try (Database own = here.database();
                Database other = there.database()) {
            Split split = null;
            for (String line : lines(name)) {
                String[] parts = line.matches("(own|other|both|refused \\w+): .*")
                        ? line.split(": ", 2)
                        : new String[] {"", line};
                if (parts[0].matches("own|both")) {
                    own.execute(parts[1].split("; ", -1));
                }
                if (parts[0].matches("other|both")) {
                    other.execute(parts[1].split("; ", -1));
                }
                String query = parts[1].replace("@", "~shirts s JOIN picks p ON p.id = s.id");
                String across = query.replace("~", "other." + there.choose("public", other.name()) + ".");
                if (parts[0].isEmpty()) {
                    split = split != null ? split : new Split(own, other, tally).inEveryWay();
                    String asOwn = query.replace("~", here.choose("public", own.name()) + ".");
                    assertThat((Throwable) Answer.of(split.stock(), asOwn).error())
                            .as(asOwn)
                            .isNull();
                    split.compare(asOwn, across);
                } else if (parts[0].startsWith("refused")) {
                    try (Connection braid = own.braid("braid.catalog.other.url", other.url())) {
                        assertThat((Throwable) Answer.of(braid, across).error())
                                .as(across)
                                .isInstanceOf(SQLFeatureNotSupportedException.class)
                                .hasMessageContaining(parts[0].split(" ", 2)[1]);
                    }
                }
            }
        }
        tally.conclude("auto: shipped", "server: shipped");
    }

    private static List<String> lines(String name) throws IOException {
        try (InputStream file = AsIfOwnIT.class.getResourceAsStream("/federate/own/" + name + ".txt")) {
            return new String(file.readAllBytes(), UTF_8).lines().toList();
        }
    }
}

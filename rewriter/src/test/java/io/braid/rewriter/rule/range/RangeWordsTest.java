package io.braid.rewriter.rule.range;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Product;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeWordsTest {
    private static final Dialect POSTGRES = Dialect.of(new Product("PostgreSQL", "15.20", ""));

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            SELECT * FROM a LEFT JOIN b ON a.id = b.id              ; false
            SELECT a.position FROM a JOIN b USING (id)              ; false
            SELECT left(name, 2) FROM a WHERE id > 1                ; false
            SELECT * FROM a JOIN b ON left(a.phone, b.n) = b.prefix ; true
            SELECT * FROM a LEFT JOIN b ON a.id < b.id              ; true
            """)
    void parsesOnlyWhatMayHoldARangeJoin(String sql, boolean isParsed) throws SQLException {
        assertThat(new RangeWords(POSTGRES).mayBeIn(Query.of(sql, POSTGRES, false, false)))
                .isEqualTo(isParsed);
    }
}

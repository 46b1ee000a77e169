package io.braid.rewriter.sql.hint;

import static io.braid.rewriter.Queries.Family.POSTGRES;
import static io.braid.rewriter.Queries.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.braid.rewriter.query.Query;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HintsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a FROM t WITH ('numPartitions' 4) x WHERE b",
                "SELECT a FROM t x WITH ('numPartitions' 4) WHERE b",
                "SELECT a FROM t x with('NUMPARTITIONS'=4)WHERE b",
                "SELECT a FROM t x WITH (numPartitions = '4') WHERE b",
                "EXPLAIN FORMATTED SELECT a FROM t x WITH (/* why */ 'numPartitions' 4) WHERE b"
            })
    void takesAHintOutOfTheText(String text) throws SQLException {
        Query query = query(POSTGRES, text);

        assertThat(query.text()).isEqualTo("SELECT a FROM t x WHERE b");
        assertThat(query.hints()).hasSize(1);
        assertThat(query.hints().get(0).hints().count(Hint.NUM_PARTITIONS)).hasValue(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 'FROM t WITH (''fetchSize'' 1)' FROM t",
                "SELECT a FROM t /* WITH ('fetchSize' 1) */",
                "SELECT a FROM t WITH (NOLOCK)",
                "SELECT a FROM t WITH (SNAPSHOT)",
                "CREATE TABLE t (a int) WITH (fillfactor = 70)",
                "COPY t FROM STDIN WITH ('format' 'csv')"
            })
    void leavesOtherUsesOfWithAlone(String text) throws SQLException {
        Query query = query(POSTGRES, text);

        assertThat(query.hints()).isEmpty();
        assertThat(query.text()).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -5                            | -5         | false
            '1.5e3'                       | 1500       | false
            '1970-01-02'                  | 86400      | true
            DATE '1970-01-02'             | 86400      | true
            TIMESTAMP '1970-01-01 1:00'   | 3600       | true
            '1970-01-01T01:00:00.5+01:00' | 0          | true
            """)
    void readsBounds(String typed, BigDecimal value, boolean isTime) throws SQLException {
        Bound bound = hints("'lowerBound' " + typed).bound(Hint.LOWER_BOUND).orElseThrow();

        assertThat(bound.value()).isEqualByComparingTo(value);
        assertThat(bound.isTime()).isEqualTo(isTime);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'numPartition' 4                              | 22023 | Did you mean 'numPartitions'?
            'fetch_size' 4                                | 22023 | Did you mean 'fetchSize'?
            'numPartitions' 0                             | 22023 | from 1 to 10000
            'numPartitions' 10001                         | 22023 | from 1 to 10000
            'fetchSize' -1                                | 22023 | 'fetchSize' must be a whole number
            'fetchSize' 99999999999                       | 22023 | 'fetchSize' must be a whole number
            'partition_size_in_mb' 1.5                    | 22023 | 'partition_size_in_mb' must be a whole number
            'snapshot' 'shared'                           | 22023 | auto, lock or none
            'partitionColumn' ''                          | 22023 | is empty
            'lowerBound' '2025-02-30'                     | 22023 | must be a number, a date
            'upperBound' '1e999999999'                    | 22023 | must be a number, a date
            'lowerBound' 9, 'upperBound' 1                | 22023 | Swap them
            'lowerBound' 1, 'upperBound' '2025-01-01'     | 22023 | different types
            'fetchSize' 1, 'FETCHSIZE' 2                  | 22023 | given twice
            'numPartitions' 2, 'partition_size_in_mb' 1   | 22023 | Keep one
            'fetchSize'                                   | 42601 | Write a name and a constant
            'fetchSize' ?                                 | 42601 | Write a name and a constant
            'fetchSize' 1 + 1                             | 42601 | Write a name and a constant
            'fetchSize' 1,                                | 42601 | Write a name and a constant
            ('fetchSize' 1                                | 42601 | Write a name and a constant
            """)
    void namesWhatIsWrongWithAHint(String list, String state, String message) {
        String text = "SELECT a FROM t WITH " + (list.startsWith("(") ? list : "(" + list + ")");

        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> query(POSTGRES, text))
                .withMessageContaining(message)
                .returns(state, SQLException::getSQLState);
    }

    @Test
    void aHintInTheTextDisplacesThePropertiesThatItContradicts() throws SQLException {
        Hints properties = hints("'numPartitions' 8, 'partitionColumn' 'id', 'lowerBound' 1, 'fetchSize' 5");

        assertThat(hints("'partition_size_in_mb' 2, 'partitionColumn' 'day'").over(properties))
                .isEqualTo(hints("'partition_size_in_mb' 2, 'partitionColumn' 'day', 'fetchSize' 5"));
    }

    private static Hints hints(String list) throws SQLException {
        return query(POSTGRES, "SELECT a FROM t WITH (" + list + ")")
                .hints()
                .get(0)
                .hints();
    }
}

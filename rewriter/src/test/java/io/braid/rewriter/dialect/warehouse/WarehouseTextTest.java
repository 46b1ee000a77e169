package io.braid.rewriter.dialect.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.query.Query;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.Product;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each warehouse's own comments and quotes must hide what looks like a hint or a parameter inside them. */
class WarehouseTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Microsoft SQL Server              | [a]] ? FROM t WITH ('x' 1)]
            Microsoft SQL Server              | /* /* */ ? FROM t WITH ('x' 1) */ 1
            Oracle                            | q'[it's ? FROM t WITH ('x' 1)]'
            Oracle                            | NQ'!it's ? FROM t WITH ('x' 1)!'
            Oracle                            | 'ends in \\'
            Redshift                          | 'it\\'s ?'
            Snowflake                         | $$ ? FROM t WITH ('x' 1) $$
            Snowflake                         | ~1 // it's ? FROM t WITH ('x' 1)\n~
            Google BigQuery                   | '''it's ? FROM t WITH ('x' 1) '''
            Google BigQuery                   | "it's \\" ?"
            Google BigQuery                   | ~1 # it's ?\n~
            SparkSQL                          | r'\\'
            SparkSQL                          | `a?`
            salesforce-datacloud-queryservice | E'it\\'s ?'
            """)
    void onlyTheRealHintAndParameterAreFound(String product, String item) throws SQLException {
        Dialect dialect = Dialect.of(new Product(product, "1", ""));
        Query query = Query.of(
                "SELECT " + item + " FROM t WITH ('fetchSize' 5) WHERE a = ?",
                dialect,
                dialect.backslashEscapes(),
                true);
        assertThat(query.text()).isEqualTo("SELECT " + item + " FROM t WHERE a = ?");
        assertThat(query.hints()).hasSize(1);
        assertThat(query.parameterCount()).isEqualTo(1);
        assertThat(query.statement().tokens().opaqueReason()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "PostgreSQL, 8.0.2, jdbc:postgresql://h, Redshift",
        "PostgreSQL, 15.4, jdbc:postgresql://h, PostgreSQL",
        "Microsoft SQL Server, 12.0, jdbc:sqlserver://W.SQL.AzureSynapse.net, Azure Synapse",
        "Microsoft SQL Server, 16.0, jdbc:sqlserver://h, SQL Server",
        "Spark SQL, 3.5, jdbc:hive2://h, Databricks"
    })
    void productsThatShareANameAreToldApart(String product, String version, String address, String dialect) {
        assertThat(Dialect.of(new Product(product, version, address)).name()).isEqualTo(dialect);
    }
}

package io.braid.driver.connector.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.rewriter.sql.Declined;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostgresPlanTest {
    @Test
    void aCompressedChunkIsNoTableOfItsOwn() throws Declined {
        PostgresPlan plan = PostgresPlan.parse("""
                [{"Plan": {
                  "Node Type": "Custom Scan", "Custom Plan Provider": "DecompressChunk",
                  "Relation Name": "_hyper_1_1_chunk", "Schema": "_timescaledb_internal",
                  "Plans": [{
                    "Node Type": "Seq Scan", "Parent Relationship": "child",
                    "Relation Name": "compress_hyper_2_2_chunk", "Schema": "_timescaledb_internal"}]}}]
                """);
        assertThat(plan.schemasAndTables()).containsExactly(List.of("_timescaledb_internal", "_hyper_1_1_chunk"));
    }
}

package io.braid.driver.scan;

import java.sql.ResultSet;

/** Rows that each lie whole in one result set of the vendor's. */
public interface SourceRows extends Rows {
    ResultSet row();

    @Override
    default ResultSet holder(int column) {
        return row();
    }
}

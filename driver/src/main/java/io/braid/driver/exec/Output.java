package io.braid.driver.exec;

import io.braid.driver.read.Rows;
import java.sql.ResultSet;

/**
 * The rows of a result, and what describes them.
 *
 * @param shape a result set of the vendor's whose first {@code columns} columns are the result's
 */
public record Output(Rows rows, ResultSet shape, int columns) {}

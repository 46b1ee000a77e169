package io.braid.driver.connector.duckdb;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.braid.rewriter.sql.SqlState;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives DuckDB's errors, which come as JSON, the SQLStates that PostgreSQL's would have. */
final class DuckDbErrors {
    // Braid's own macros and functions put theirs before the message.
    private static final Pattern STATED = Pattern.compile("\\[(22\\w{3})] (.*)");

    private DuckDbErrors() {}

    static SQLException translate(SQLException e) {
        JsonObject error;
        try {
            error = JsonParser.parseString(String.valueOf(e.getMessage())).getAsJsonObject();
        } catch (JsonParseException | IllegalStateException theDriversOwn) {
            return new SQLException(e.getMessage(), SqlState.INTERNAL_ERROR.code(), e);
        }
        String message =
                error.get("exception_message").getAsString().lines().findFirst().orElse("");
        SqlState state = switch (error.get("exception_type").getAsString()) {
            case "Out of Range", "Conversion", "Decimal" -> SqlState.OUT_OF_RANGE;
            // Apart from Braid's own, only a scalar subquery with several rows raises this.
            case "Invalid Input" -> SqlState.CARDINALITY_VIOLATION;
            case "Out of Memory" -> SqlState.OUT_OF_MEMORY;
            case "Binder" -> SqlState.SYNTAX_OR_ACCESS;
            case "IO" -> SqlState.IO_ERROR;
            default -> SqlState.INTERNAL_ERROR;
        };
        Matcher stated = STATED.matcher(message);
        if (state == SqlState.CARDINALITY_VIOLATION && stated.find()) {
            return new SQLDataException(stated.group(2), stated.group(1), e);
        }
        if (state == SqlState.OUT_OF_RANGE) {
            return new SQLDataException(message, state.code(), e);
        }
        return new SQLException(
                state == SqlState.OUT_OF_MEMORY
                        ? "The statement needs more than braid.memoryLimit and braid.spoolLimit allow it. Raise them."
                        : message,
                state.code(),
                e);
    }
}

package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.spi.TimeTravel;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;

/** Snowflake. Where it sorts NULL, and how it prints times, are settings of the session. */
final class SnowflakeDialect extends Warehouse {
    private static final int OBJECT_DOES_NOT_EXIST = 2003;
    private static final Functions FUNCTIONS = Functions.STANDARD.with(
            FunctionKind.PURE, "date_trunc dateadd datediff iff ifnull nvl split_part to_char to_date try_cast");

    SnowflakeDialect() {
        super("Snowflake", FUNCTIONS, RowLimit.LIMIT, Feature.SLASH_COMMENTS);
    }

    @Override
    public boolean backslashEscapes() {
        return true;
    }

    @Override
    public String timeLiteral(KeyType type, String text) {
        return switch (type) {
            case DATE -> "TO_DATE('" + text + "', 'YYYY-MM-DD')";
            case INSTANT -> "TO_TIMESTAMP_TZ('" + text + " +00:00', 'YYYY-MM-DD HH24:MI:SS TZH:TZM')";
            default -> "TO_TIMESTAMP_NTZ('" + text + "', 'YYYY-MM-DD HH24:MI:SS')";
        };
    }

    @Override
    public boolean givesTimeKeys(KeyType type, int decimals) {
        return false;
    }

    @Override
    public boolean isNoSuchTable(SQLException e) {
        return e.getErrorCode() == OBJECT_DOES_NOT_EXIST;
    }

    @Override
    public String whyFetchSizeIsIgnored() {
        return "Snowflake's driver ignores it (set CLIENT_RESULT_CHUNK_SIZE)";
    }

    @Override
    public boolean billsPerQuery() {
        return true;
    }

    @Override
    public boolean hasResultPieces() {
        return true;
    }

    @Override
    public Optional<TimeTravel> timeTravel() {
        return Optional.of(new TimeTravel(
                "SELECT DATE_PART(epoch_nanosecond, CURRENT_TIMESTAMP())",
                "AT(TIMESTAMP => TO_TIMESTAMP_LTZ(%s, 9))",
                false));
    }

    @Override
    public boolean isInstant(String typeName) {
        return typeName.toUpperCase(Locale.ROOT).matches("TIMESTAMP_?L?TZ");
    }

    @Override
    public String timeAsText(KeyType type) {
        return switch (type) {
            case DATE -> "TO_VARCHAR({0}, 'YYYY-MM-DD')";
            case INSTANT -> "TO_VARCHAR({0}, 'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM')";
            case TIMESTAMP -> "TO_VARCHAR({0}, 'YYYY-MM-DD HH24:MI:SS.FF9')";
            default -> "TO_VARCHAR({0}, 'HH24:MI:SS.FF6')";
        };
    }

    @Override
    boolean hasIlike() {
        return true;
    }
}

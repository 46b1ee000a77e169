package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.spi.TimeTravel;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import java.util.Optional;

/** Oracle 12c and later. */
final class OracleDialect extends Warehouse {
    private static final Functions FUNCTIONS = Functions.STANDARD.with(FunctionKind.PURE, """
            add_months decode initcap instr last_day months_between number nvl nvl2 regexp_like regexp_replace
            regexp_substr to_char to_date to_number to_timestamp translate trunc varchar2""");

    OracleDialect() {
        super("Oracle", FUNCTIONS, RowLimit.FETCH_FIRST, Feature.DELIMITED_STRINGS);
    }

    /** An empty string is NULL. */
    @Override
    public Optional<String> stringLiteral(String text) {
        return text.isEmpty() ? Optional.empty() : super.stringLiteral(text);
    }

    @Override
    public String timeLiteral(KeyType type, String text) {
        return type == KeyType.INSTANT ? "TIMESTAMP '" + text + " +00:00'" : super.timeLiteral(type, text);
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(false);
    }

    /** The driver's own default is a round trip for every ten rows. */
    @Override
    public int defaultFetchSize() {
        return 1_000;
    }

    @Override
    public Optional<TimeTravel> timeTravel() {
        return Optional.of(
                new TimeTravel("SELECT DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER FROM DUAL", "AS OF SCN %s", false));
    }

    @Override
    public Optional<String> sizeQuery() {
        return Optional.of("SELECT num_rows * avg_row_len FROM all_tables WHERE owner = ? AND table_name = ?");
    }

    @Override
    public Isolation isolation() {
        return Isolation.READ_ONLY_TRANSACTION;
    }
}

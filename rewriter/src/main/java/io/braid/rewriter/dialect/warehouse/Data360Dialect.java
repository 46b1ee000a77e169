package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;

/** Salesforce Data 360, which is read-only and has no transactions. */
final class Data360Dialect extends Warehouse {
    // A longer number is refused unless it is cast.
    private static final int BARE_DIGITS = 18;
    private static final Functions FUNCTIONS =
            Functions.STANDARD.with(FunctionKind.PURE, "btrim date_part date_trunc split_part strpos to_char to_date");

    Data360Dialect() {
        super("Data 360", FUNCTIONS, RowLimit.LIMIT, Feature.NESTED_COMMENTS, Feature.ESCAPE_STRINGS);
    }

    @Override
    public String numberLiteral(BigDecimal number) {
        String text = number.toPlainString();
        return new BigDecimal(text).precision() <= BARE_DIGITS
                ? text
                : "CAST('" + text + "' AS " + decimalType(Math.max(0, number.scale())) + ")";
    }

    @Override
    public boolean givesTimeKeys(KeyType type, int decimals) {
        return false;
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(false);
    }

    @Override
    public String whyFetchSizeIsIgnored() {
        return "Data 360's driver ignores it";
    }

    @Override
    public boolean hasTransactions() {
        return false;
    }

    @Override
    public boolean billsPerQuery() {
        return true;
    }

    @Override
    public boolean isInstant(String typeName) {
        return typeName.toLowerCase(Locale.ROOT).matches("timestamptz|timestamp with time zone");
    }

    @Override
    public String timeAsText(KeyType type) {
        return "CAST({0} AS text)";
    }

    @Override
    boolean hasIlike() {
        return true;
    }
}

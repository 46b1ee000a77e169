package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import java.util.Optional;

/** Teradata. */
final class TeradataDialect extends Warehouse {
    private static final Functions FUNCTIONS = Functions.STANDARD.with(
            FunctionKind.PURE, "add_months index nullifzero nvl oreplace to_char to_date zeroifnull");

    TeradataDialect() {
        super("Teradata", FUNCTIONS, RowLimit.TOP);
    }

    @Override
    public String timeLiteral(KeyType type, String text) {
        return type == KeyType.INSTANT ? "TIMESTAMP '" + text + "+00:00'" : super.timeLiteral(type, text);
    }

    @Override
    public boolean isInstant(String typeName) {
        return typeName.equalsIgnoreCase("timestamp with time zone");
    }

    /** The driver's own text of an instant may lack its offset. */
    @Override
    public String timeAsText(KeyType type) {
        return type == KeyType.INSTANT ? "CAST({0} AS VARCHAR(32))" : "{0}";
    }

    @Override
    public boolean scrollsAtServer() {
        return true;
    }

    @Override
    public Optional<Boolean> nullsSortFirst() {
        return Optional.of(true);
    }

    @Override
    public Optional<String> sizeQuery() {
        return Optional.of("SELECT SUM(CurrentPerm) FROM DBC.TableSizeV WHERE DatabaseName = ? AND TableName = ?");
    }

    /** A transaction keeps its read locks. A union would not do, as its first query decides every type. */
    @Override
    public Isolation isolation() {
        return Isolation.TRANSACTION;
    }
}

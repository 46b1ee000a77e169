package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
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

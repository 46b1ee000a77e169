package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.lexer.LexicalRules.Feature;
import java.util.Optional;

/** SQL Server and Azure SQL. No two connections can share a snapshot. */
class SqlServerDialect extends Warehouse {
    private static final Functions FUNCTIONS = Functions.STANDARD
            .with(FunctionKind.PURE, """
                    charindex convert datalength dateadd datediff datefromparts datepart datetime2 day eomonth iif
                    isnull len month nchar nvarchar patindex stuff top try_cast try_convert with year""")
            .with(FunctionKind.AGGREGATE, "count_big stdev stdevp string_agg var varp")
            .with(FunctionKind.UNREPEATABLE, "getdate getutcdate newid sysdatetime sysutcdatetime");

    SqlServerDialect() {
        this("SQL Server");
    }

    SqlServerDialect(String name) {
        super(name, FUNCTIONS, RowLimit.TOP, Feature.BRACKET_NAMES, Feature.NESTED_COMMENTS);
    }

    /** Double quotes would depend on {@code QUOTED_IDENTIFIER}. */
    @Override
    public String quote(String name) {
        return '[' + name.replace("]", "]]") + ']';
    }

    /** Unlike {@code datetime}, these types read this form whatever the session's language is. */
    @Override
    public String timeLiteral(KeyType type, String text) {
        return switch (type) {
            case DATE -> "CAST('" + text + "' AS date)";
            case INSTANT -> "CAST('" + text + " +00:00' AS datetimeoffset)";
            default -> "CAST('" + text + "' AS datetime2)";
        };
    }

    @Override
    public boolean isInstant(String typeName) {
        return typeName.equalsIgnoreCase("datetimeoffset");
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
        return Optional.of("SELECT SUM(used_page_count) * 8192 FROM sys.dm_db_partition_stats"
                + " WHERE object_id = OBJECT_ID(QUOTENAME(?) + '.' + QUOTENAME(?)) AND index_id < 2");
    }
}

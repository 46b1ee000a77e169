package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.dialect.Dialect;
import io.braid.rewriter.dialect.FunctionKind;
import io.braid.rewriter.dialect.Functions;
import io.braid.rewriter.dialect.RowLimit;
import io.braid.rewriter.facts.KeyType;
import io.braid.rewriter.lex.LexicalRules;
import io.braid.rewriter.sql.Sql;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source that gives no estimates, and whose rows Braid reads where the vendor's driver has them. */
public abstract class Warehouse implements Dialect {
    private final String name;
    private final Functions functions;
    private final RowLimit rowLimit;
    private final Set<LexicalRules.Feature> features;

    /** How the queries of one federated statement come to see the same data. */
    public enum Isolation {
        /** They go as one statement, in autocommit. */
        STATEMENT,
        /** Any transaction sees one moment. */
        TRANSACTION,
        /** A transaction does after {@code SET TRANSACTION READ ONLY}. */
        READ_ONLY_TRANSACTION
    }

    Warehouse(String name, Functions functions, RowLimit rowLimit, LexicalRules.Feature... features) {
        this.name = name;
        this.functions = functions;
        this.rowLimit = rowLimit;
        this.features = Set.of(features);
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final LexicalRules.Family family() {
        return LexicalRules.Family.STANDARD;
    }

    @Override
    public final LexicalRules lexicalRules(boolean backslashEscapes) {
        return new LexicalRules(family(), backslashEscapes, features);
    }

    @Override
    public final FunctionKind function(String lowerCaseName) {
        return functions.kind(lowerCaseName);
    }

    @Override
    public final RowLimit rowLimit() {
        return rowLimit;
    }

    @Override
    public @Nullable String whyIlikeIsResidual() {
        return hasIlike() ? null : name + " has no ILIKE";
    }

    /** Whether even a query with no rows costs money, so that none may be sent unless a hint asks for it. */
    public boolean billsPerQuery() {
        return false;
    }

    /** Whether the source joins ranges quickly itself, and has a {@code RANGE_JOIN} hint of its own. */
    public boolean hasRangeJoin() {
        return false;
    }

    /** Whether the driver can divide one result into pieces that are fetched side by side. */
    public boolean hasResultPieces() {
        return false;
    }

    public Optional<TimeTravel> timeTravel() {
        return Optional.empty();
    }

    /** A query for a table's bytes, whose parameters are its schema and its name as the source stores them. */
    public Optional<String> sizeQuery() {
        return Optional.empty();
    }

    /** Whether it has any. A driver for a source that has none may say that autocommit is off. */
    public boolean hasTransactions() {
        return true;
    }

    /** A query for the true type of another's column, where the driver gives two kinds of timestamp one name. */
    public Optional<Sql> timestampTypeQuery(String column, Sql query) {
        return Optional.empty();
    }

    public Isolation isolation() {
        return Isolation.STATEMENT;
    }

    /** Whether a column that JDBC calls a {@code TIMESTAMP} holds instants, and not times on a wall clock. */
    public boolean isInstant(String typeName) {
        return false;
    }

    /** Selects <code>{0}</code> so that {@code getString} gives ISO text, with an offset if it is an instant. */
    public String timeAsText(KeyType type) {
        return "{0}";
    }

    /** The widest exact type with this scale. */
    public String decimalType(int scale) {
        return "DECIMAL(38, " + scale + ")";
    }

    boolean hasIlike() {
        return false;
    }
}

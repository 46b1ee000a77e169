package io.braid.rewriter.dialect.warehouse;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.spi.Dialect;
import io.braid.rewriter.spi.FunctionKind;
import io.braid.rewriter.spi.Functions;
import io.braid.rewriter.spi.KeyType;
import io.braid.rewriter.spi.RowLimit;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.lexer.LexicalRules;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source that gives no estimates, and whose rows Braid reads where the vendor's driver has them. */
public abstract class Warehouse implements Dialect, Renderer.Provider {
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
    public final boolean dependsOnVersion() {
        return false;
    }

    @Override
    public final Set<LexicalRules.Feature> lexicalFeatures() {
        return features;
    }

    @Override
    public final Renderer renderer(Catalog catalog) {
        return new WarehouseRenderer(this);
    }

    @Override
    public final FunctionKind function(String lowerCaseName) {
        return functions.kind(lowerCaseName);
    }

    /** So it is on Oracle and Teradata. */
    @Override
    public final boolean needsQualifiedStar() {
        return true;
    }

    @Override
    public final Sql printed(Sql value, KeyType type) {
        return type.isTime() ? Sql.format(timeAsText(type).replace("{0}", "%s"), value) : value;
    }

    @Override
    public final RowLimit rowLimit() {
        return rowLimit;
    }

    @Override
    public @Nullable String whyIlikeIsResidual() {
        return hasIlike() ? null : name + " has no ILIKE";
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

    /** Whether a column that JDBC calls a {@code FLOAT} has four bytes. */
    public boolean hasShortFloats() {
        return false;
    }

    /** Whether an error says that a table or its schema does not exist, where its SQLState does not. */
    public boolean isNoSuchTable(SQLException e) {
        return false;
    }

    /** Whether a result that scrolls is a cursor at the server, so that each move is a round trip. */
    public boolean scrollsAtServer() {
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

    static boolean isLong(BigDecimal number) {
        return number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE;
    }
}

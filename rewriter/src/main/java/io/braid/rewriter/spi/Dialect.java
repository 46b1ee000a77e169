package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.SqlState;
import io.braid.rewriter.sql.lexer.LexicalRules;
import io.braid.rewriter.sql.syntax.Identifier;
import io.braid.rewriter.sql.syntax.Naming;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The SQL of one kind of server. The defaults are the standard's. */
public interface Dialect extends Naming {
    static Dialect of(Product product) {
        return ServiceLoader.load(DialectProvider.class, Dialect.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .sorted(Comparator.comparing(DialectProvider::isFallback))
                .flatMap(provider -> provider.recognise(product).stream())
                .findFirst()
                .orElseThrow();
    }

    /** The product's name, for people to read. */
    String name();

    /** A word for its SQL, which plans show. Sources with the same word can run each other's statements. */
    default String language() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether another {@link Product#version} could have given another dialect. Some drivers run a query to find it. */
    default boolean dependsOnVersion() {
        return true;
    }

    /** Whether a word that the standard has as a call with no parentheses is only a name here. */
    default boolean isPlainName(String word) {
        return false;
    }

    /** Whether Braid knows more of it than the standard. */
    default boolean isKnown() {
        return true;
    }

    default Set<LexicalRules.Feature> lexicalFeatures() {
        return Set.of();
    }

    default LexicalRules lexicalRules(boolean backslashEscapes) {
        return new LexicalRules(backslashEscapes, lexicalFeatures());
    }

    /** Whether a backslash in a string is an escape, where the session does not say. */
    default boolean backslashEscapes() {
        return false;
    }

    /** The state of the error that a cancelled query gives. */
    default SqlState cancelledState() {
        return SqlState.QUERY_CANCELED;
    }

    /** Whether even a query with no rows costs money, so that none may be sent unless a hint asks for it. */
    default boolean billsPerQuery() {
        return false;
    }

    /** Whether the source joins ranges quickly itself, and has a {@code RANGE_JOIN} hint of its own. */
    default boolean hasRangeJoin() {
        return false;
    }

    /** Whether the driver can divide one result into pieces that are fetched side by side. */
    default boolean hasResultPieces() {
        return false;
    }

    default Optional<TimeTravel> timeTravel() {
        return Optional.empty();
    }

    /** The SQL for reading a table by page, if this source keeps its rows in heaps. */
    default Optional<HeapSyntax> heapSyntax() {
        return Optional.empty();
    }

    /** Whether the source may read this text as the present time. */
    default boolean isRelativeTime(String text) {
        return false;
    }

    /** Whether a prefix of letters and digits followed by {@code %} is a {@code LIKE} pattern for every text that starts with it. */
    default boolean hasPlainLike() {
        return false;
    }

    /** A query that is run only for its metadata, in the form in which that costs the source least. */
    default Sql forDescription(Sql query, LexicalRules rules) {
        return query;
    }

    /** Whether asking for a statement's plan is sure to call none of its volatile functions. */
    default boolean plansWithoutRunning() {
        return false;
    }

    /** Whether a bare {@code *} may be refused beside another column. */
    default boolean needsQualifiedStar() {
        return false;
    }

    /** The label that a column gets from this name. */
    default String label(Identifier name) {
        return name.value();
    }

    /** Why the driver evaluates {@code ILIKE} here, or null if the source does. */
    @Nullable
    String whyIlikeIsResidual();

    /** SQL that means exactly what {@code ILIKE} does, if this source needs and has any. */
    default Optional<IlikeSyntax> ilikeSyntax() {
        return Optional.empty();
    }

    /** The SQL for rewriting a range join, if this source has what that takes. */
    default Optional<BucketSyntax> bucketSyntax() {
        return Optional.empty();
    }

    default String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Whether a name, as typed, can mean the column that has this label. */
    default boolean refersTo(Identifier name, String label) {
        return fold(name).equals(fold(new Identifier(quote(label))));
    }

    FunctionKind function(String lowerCaseName);

    /** An expression as the text that {@code ILIKE} matches. */
    default Sql asText(Sql expression) {
        return expression;
    }

    /** A condition as a column that holds 1, 0 or NULL. */
    default Sql asTruthValue(Sql condition) {
        return Sql.format("CASE WHEN %s THEN 1 WHEN NOT (%s) THEN 0 END", condition, condition);
    }

    /** Whether columns of two types that share a scale always compare as their values on it do. */
    default boolean comparesByValue(KeyType a, KeyType b) {
        return true;
    }

    /** How to select a column that is compared as {@code type}, so that it reaches the driver without loss. */
    default Key key(Sql column, KeyType columnType, KeyType type) {
        if (type == KeyType.FLOAT) {
            // The shortest text of a REAL is not the text of the double that it is compared as.
            return new Key(Sql.format("CAST(%s AS DOUBLE PRECISION)", column), type);
        }
        return new Key(column, type.isTime() ? columnType : type);
    }

    /** Whether a driver whose rows are not copied gives the {@link #key} of a time with so many decimals whole, as {@code java.time} has it. */
    default boolean givesTimeKeys(KeyType type, int decimals) {
        return type != KeyType.INSTANT && decimals <= 6;
    }

    /** Selects a value so that its text is a number, or an ISO time with any offset, whatever the session's settings are. */
    default Sql printed(Sql value, KeyType type) {
        return value;
    }

    /** A date, or a time in UTC, to compare with a column of this type. */
    default String timeLiteral(KeyType type, String text) {
        return switch (type) {
            case DATE -> "DATE '" + text + "'";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE '" + text + "+00:00'";
            default -> "TIMESTAMP '" + text + "'";
        };
    }

    default String numberLiteral(BigDecimal number) {
        return number.toPlainString();
    }

    /** A string constant, if there is one that every session and character set reads as this text. */
    default Optional<String> stringLiteral(String text) {
        boolean plain = text.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '\'' && c != '\\');
        return plain ? Optional.of("'" + text + "'") : Optional.empty();
    }

    /** Whether NULL sorts before every value in ascending order, if that is known. */
    default Optional<Boolean> nullsSortFirst() {
        return Optional.empty();
    }

    /** Whether NULL goes to the other end in descending order. */
    default boolean nullsFollowDirection() {
        return true;
    }

    /** Whether {@code IS NULL} on this column can mean one thing in a filter and another in a select list. */
    default boolean nullTestDependsOnPlace(DescribedColumn column) {
        return false;
    }

    default RowLimit rowLimit() {
        return RowLimit.NONE;
    }

    /** Rows a fetch for Braid's own reads where the user has chosen none; 0 leaves it to the driver. */
    default int defaultFetchSize() {
        return 0;
    }

    /** Why a fetch size does nothing here, with what to set instead; or null if it works. */
    default @Nullable String whyFetchSizeIsIgnored() {
        return null;
    }

    /** A key as the source selects it and as the driver reads it. */
    record Key(Sql expression, KeyType type) {}
}

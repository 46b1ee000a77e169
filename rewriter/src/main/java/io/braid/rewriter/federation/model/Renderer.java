package io.braid.rewriter.federation.model;

import io.braid.rewriter.sql.Declined;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes the pieces of a typed query in one engine's SQL, or declines those that it has no exact form for. The defaults are the standard's. */
public interface Renderer {
    /** A dialect that can be sent more than the names of columns. */
    interface Provider {
        Renderer renderer(Catalog catalog);
    }

    /** The engine's name, for people to read. */
    String name();

    default TypeMapping mapping(Type type) {
        return new TypeMapping(type.name(), TypeMapping.AS_IT_IS, TypeMapping.AS_IT_IS);
    }

    /** The SQL of a call, with <code>{0}</code> for its first argument; or null if there is none with exactly its meaning. */
    @Nullable
    String template(Expr.Call call) throws SQLException, Declined;

    /** A table under an alias; null if the engine cannot read it in that form. Where no table inherits, {@code ONLY} means nothing. */
    default @Nullable String table(Input.Table table, String alias) {
        return table.form().isWhole() ? table.name() + " " + alias : null;
    }

    /** Text must be quoted so that it stays text under every setting. */
    String constant(Expr.Constant constant) throws Declined;

    default String nullOf(Type type) {
        return "NULL";
    }

    /** A condition that keeps at least the same rows, for one that cannot be sent. */
    default Expr loosen(Expr condition) {
        return condition;
    }

    /** A condition that follows from this one, and that an index can answer where this one cannot. */
    default Optional<Expr> indexable(Expr condition) {
        return Optional.empty();
    }

    /** The share of rows to expect from a filter that the engine's estimate ignores. */
    default double unknownSelectivity() {
        return 1;
    }

    default void require(Rel.Select select) throws Declined {}

    default void require(Rel.SetOperation operation) throws Declined {}

    default void require(Relation.Join join) throws Declined {}

    default void requireCondition(Expr condition) throws Declined {}

    default void requireSubquery() throws Declined {}

    /** For a column that a subquery reads from the query around it. */
    default void requireOuterColumn(Type type) throws Declined {}

    default String groupKey(Expr key, String text) throws Declined {
        // A source would take a number for a position.
        Declined.unless(!(key instanceof Expr.Constant), "it groups by a constant");
        return text;
    }

    /** Whether the source lets an item be computed from this key of {@code GROUP BY}, without being a key itself. */
    default boolean computesFromGroupKey(String key) {
        return true;
    }

    /** Whether NULL comes before all values where a sort does not say. */
    default boolean sortsNullsFirst() {
        return false;
    }

    /** What goes after {@code SELECT} in a query that is known to make many groups. */
    default String forManyGroups(Rel.Select select) {
        return "";
    }

    default String sortKey(Rel.Sort sort, String text, boolean ofDistinctRows) throws Declined {
        return mapping(sort.key().type()).comparable(text)
                + sort.direction()
                + (sort.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    /** What goes after {@code SELECT}, and what at the end, for a query with a limit or an offset. */
    default List<String> limit(Rel.Select select) {
        return List.of(
                "",
                (select.limit() >= 0 ? " LIMIT " + select.limit() : "")
                        + (select.offset() > 0 ? " OFFSET " + select.offset() : ""));
    }
}

package io.braid.rewriter.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or view, as the user's connection sees it now.
 *
 * @param name the name as the user typed it
 * @param qualifiedName a name that means the same on any connection
 * @param viewDefinition the query, if it is a view
 * @param policies the conditions of its row-level security
 * @param whyPrivate why another connection might see other rows, if it might
 * @param hasSnapshots whether its storage can show its rows as of one moment
 * @param keyColumn the first column of its primary key
 * @param members itself, and then its partitions and children, on a source where more can be attached during a read
 * @param leaves the heaps that hold its rows, if the user may read them by page
 * @param identity text that changes if the name comes to mean other tables
 * @param layout what a query over it does not show
 */
public record TableMetadata(
        String name,
        String qualifiedName,

        @Nullable String viewDefinition,
        List<String> policies,
        @Nullable String whyPrivate,
        boolean hasSnapshots,

        @Nullable String keyColumn,
        List<Member> members,
        List<Leaf> leaves,
        String identity,
        Layout layout) {

    private static final String HIDDEN = "has a definition that this account may not read";

    public TableMetadata(
            String name,
            String qualifiedName,
            @Nullable String viewDefinition,
            List<String> policies,
            @Nullable String whyPrivate,
            boolean hasSnapshots,
            @Nullable String keyColumn,
            List<Member> members,
            List<Leaf> leaves,
            String identity) {
        this(
                name,
                qualifiedName,
                viewDefinition,
                policies,
                whyPrivate,
                hasSnapshots,
                keyColumn,
                members,
                leaves,
                identity,
                Layout.NONE);
    }

    /** A relation of which nothing is known. It may be a view that calls anything. */
    public static TableMetadata hidden(String name) {
        return new TableMetadata(name, name, null, List.of(), HIDDEN, false, null, List.of(), List.of(), "");
    }

    public boolean isHidden() {
        return HIDDEN.equals(whyPrivate);
    }

    /** The SQL that runs when it is read. */
    public List<String> texts() {
        return viewDefinition == null ? policies : List.of(viewDefinition);
    }

    /**
     * How a table differs from a subquery that selects its {@code *}.
     *
     * @param hiddenColumns those that can be named, though {@code *} leaves them out
     * @param computedDefaults the columns whose default is no constant, on a source where {@code CREATE TABLE AS} copies defaults
     * @param hasPositions whether each of its rows can be fetched by its {@linkplain HeapSyntax#position position}
     */
    public record Layout(List<String> hiddenColumns, List<String> computedDefaults, boolean hasPositions) {
        public static final Layout NONE = new Layout(List.of(), List.of(), false);
    }

    public record Member(long id, String schema, String name) {}

    /** One heap of a table: the table itself, a partition or a child. */
    public record Leaf(long id, String name, String qualifiedName, long pages) {}
}

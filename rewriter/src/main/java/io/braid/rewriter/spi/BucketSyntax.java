package io.braid.rewriter.spi;

import io.braid.rewriter.spi.Implication.Scale;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Splice;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Block;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The SQL with which a source can put {@linkplain Implication images} into buckets, and repeat a row once for each bucket that it touches. */
public interface BucketSyntax {
    Phrasings phrasings();

    /** About one row in {@code stride} of a query, perhaps with more columns. It leaves the session's random numbers alone. */
    Sql sample(Sql query, int stride);

    /** A stored table in a {@code FROM} clause, such that its first rows do not come from one end of an index. */
    default Sql inStoredOrder(Sql table) {
        return table;
    }

    /** Whether a join that holds one side in memory goes through those rows in the order in which it has read them. */
    default boolean buffersInOrder() {
        return true;
    }

    /** Whether it can search an index for each row that an outer join keeps. */
    default boolean searchesUnderOuterJoin() {
        return true;
    }

    /** An image in the form in which {@link #boundaries} takes a sample of it. */
    default Sql sampled(Sql image, Scale scale) {
        return image;
    }

    /** How long the source takes for a row, against the fastest. */
    default double relativeCost() {
        return 1;
    }

    /** Whether the boundaries are written into the statement. Otherwise the source finds them as it runs. */
    boolean writesBoundaries();

    /** The most boundaries by their length, if the statement is to search them in so many places, each time for an image such as this. */
    IntUnaryOperator mostBoundaries(SourceMetadata metadata, Sql statement, int searches, Sql image, Scale scale)
            throws SQLException, Declined;

    /** Boundaries: the {@code sample}, or one in {@code stride} of the column {@code braid_low} of a query. No sample gives an outline to show. */
    Boundaries boundaries(String name, Scale scale, Sql query, int stride, List<String> sample);

    /** Whether {@link #repeat} puts a subquery in the relation's place, which changes its metadata and long names. */
    boolean hidesRelation();

    /** Whether a value of a column may come out of that subquery as another. */
    default boolean copyMayChange(DescribedColumn column, boolean isStored) {
        return false;
    }

    /**
     * The text to put around a relation.
     *
     * @param columns those that a subquery in its place must pass on
     * @param checked those of them whose change must fail the statement with a data error
     */
    Repeated repeat(Repeat repeat, Identifier alias, List<String> columns, List<DescribedColumn> checked);

    /** How a subquery that runs for each outer row finds its candidates, if it cannot use the equality. */
    default Optional<Probes> probes() {
        return Optional.empty();
    }

    /** A repeated row's key in a form that the source can only hash, if that is faster than what it would do by itself. */
    default Optional<UnaryOperator<Sql>> forHashJoin() {
        return Optional.empty();
    }

    /** A key that a subquery which sorts computes anew for each outer row. */
    default Sql beforeSort(Sql key) {
        return key;
    }

    /** The most boundaries in a subquery that aggregates, or sorts by distance, for each outer row. */
    default int mostUnderAggregate() {
        return Integer.MAX_VALUE;
    }

    /** Edits the statement's own block so that its result has the types that it would have had under a nested loop. */
    default void keepTypes(Block top, Splice splice) {}

    /** A bucket and the hashes of the equality keys, as one key. */
    Sql withHashes(Sql bucket, List<Sql> hashes);

    /** The key of a repeated row, in a form that the source can compare only once it has repeated the row. */
    default Sql tied(Sql key, Sql columnOfRow) {
        return key;
    }

    /** A query for the different values of an expression that searches the boundaries. */
    default Sql distinct(Sql search, String name, Sql from, Sql where) {
        return Sql.format("SELECT DISTINCT %s AS " + name + " FROM %s%s", search, from, where);
    }

    /** Division that drops the remainder. */
    Sql divide(Sql dividend, Sql divisor);

    /** How many of the ascending thresholds a number reaches. */
    Sql rank(Sql number, List<Integer> thresholds);

    /** Fetches a stored table's rows by their bucket, and by the hashes of their equality keys. */
    interface Probes {
        /** A {@code WITH} query that lists the rows. */
        Sql index(Repeat repeat, Identifier alias, Sql from);

        /** A condition that fetches those of one key directly. */
        Sql probe(String name, Identifier alias, Sql key);
    }

    /**
     * The boundaries of one join.
     *
     * @param last a bucket that no value is above
     * @param search the bucket of an image, from 0; NULL for NULL
     * @param quickSearch the same, but anything for NULL
     */
    record Boundaries(List<Sql> withQueries, Sql last, UnaryOperator<Sql> search, UnaryOperator<Sql> quickSearch) {
        public Boundaries(List<Sql> withQueries, Sql last, UnaryOperator<Sql> search) {
            this(withQueries, last, search, search);
        }

        public UnaryOperator<Sql> bucket(@Nullable Sql whenNull) {
            return whenNull == null ? search : image -> Sql.format("COALESCE(%s, %s)", search.apply(image), whenNull);
        }
    }

    /**
     * The keys that a row is to be repeated for: its buckets; or its cells at each width.
     *
     * @param where a clause that keeps the rows which can match
     * @param isCostly whether the images must be computed once, before the search
     * @param showsEnds whether a subquery in the relation's place must then pass them on, as {@code name_low} and {@code name_high}
     * @param hashes those of its equality keys
     * @param previous values that a subquery in the relation's place is to pass on
     */
    record Repeat(
            String name,
            Sql where,
            Edge low,
            Edge high,
            boolean isCostly,
            boolean showsEnds,
            @Nullable Cells cells,
            List<Sql> hashes,
            List<Sql> previous) {
        public static String previousName(String name, int index) {
            return name + "_previous" + (index == 0 ? "" : "_" + index);
        }

        /** The further items of a select list that computes the {@code previous} values, or else passes them on. */
        public Sql previousItems(boolean computes) {
            return Sql.join(
                    "",
                    IntStream.range(0, previous.size())
                            .mapToObj(i -> Sql.format(
                                    ", %s" + previousName(name, i),
                                    computes ? Sql.format("%s AS ", previous.get(i)) : Sql.EMPTY))
                            .toList());
        }

        public Sql first(Sql bucket, Sql width) {
            return cells == null ? bucket : cells.first.apply(bucket, width);
        }

        public Sql last(Sql bucket, Sql width) {
            return cells == null ? bucket : cells.last.apply(bucket, width);
        }
    }

    /** One end of the repeated rows, and the search for its bucket. */
    record Edge(Sql image, UnaryOperator<Sql> search) {
        public Sql bucket() {
            return search.apply(image);
        }
    }

    /**
     * Groups of buckets.
     *
     * @param usedWidths a query for those of the widths that any row looks in, if that is worth finding out
     * @param first from a bucket and a width
     */
    record Cells(List<Integer> widths, @Nullable Sql usedWidths, BinaryOperator<Sql> first, BinaryOperator<Sql> last) {}

    /** A relation that is repeated, and the reference to its added key. */
    record Repeated(Sql prefix, Sql suffix, Sql key) {}
}

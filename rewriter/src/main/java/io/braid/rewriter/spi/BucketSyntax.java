package io.braid.rewriter.spi;

import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import io.braid.rewriter.sql.syntax.Identifier;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The SQL with which a source can put keys into buckets, and repeat a row once for each bucket that it touches. */
public interface BucketSyntax {
    /** The kind of value in which the source compares these two types, or {@link KeyType#OTHER} if that is not known. */
    default KeyType comparedAs(KeyType a, KeyType b) {
        if (a.isNumber() && b.isNumber()) {
            return KeyType.FLOAT;
        }
        if (a.isTime() && b.isTime()) {
            return a == KeyType.INSTANT || b == KeyType.INSTANT ? KeyType.INSTANT : KeyType.TIMESTAMP;
        }
        return KeyType.OTHER;
    }

    /** A double that never decreases as the value increases in that comparison. It may lose precision. */
    Sql image(Sql value, KeyType type, KeyType comparedAs);

    /** A condition that holds for about one row in {@code stride}, and leaves the session's random numbers alone. */
    Sql sampled(Sql lowImage, Sql highImage, int stride);

    /** How long the source takes for a row, against the fastest. */
    default double relativeCost() {
        return 1;
    }

    /** Whether the boundaries are written into the statement. Otherwise the source finds them as it runs. */
    boolean writesBoundaries();

    /** The most boundaries that each of so many joins may have. */
    int mostBoundaries(SourceMetadata metadata, Sql statement, int joins) throws SQLException, Declined;

    /** Boundaries: the {@code sample}, or the images of one row in {@code stride}. No sample gives an outline to show. */
    Boundaries boundaries(String name, Sql lowImage, Sql from, Sql where, int stride, List<Double> sample);

    /** Whether {@link #repeat} puts a subquery in the relation's place, which changes its metadata and long names. */
    boolean hidesRelation();

    /** Whether a value of a column may come out of that subquery as another. */
    default boolean copyMayChange(Column column, boolean isStored) {
        return false;
    }

    /**
     * The text to put around a relation.
     *
     * @param columns those that a subquery in its place must pass on
     * @param checked those of them whose change must fail the statement with a data error
     */
    Repeated repeat(Repeat repeat, Identifier alias, List<String> columns, List<Column> checked);

    /** Whether a subquery that runs for each outer row cannot use the equality, and needs {@link #probe}. */
    boolean needsProbe();

    /** A {@code WITH} query that lists the table's rows by bucket. */
    default Sql probeIndex(Repeat repeat, Identifier alias, Sql from, Sql where) {
        throw new UnsupportedOperationException("This source needs no probe");
    }

    /** A condition that fetches the rows of one bucket directly. */
    default Sql probe(String name, Identifier alias, Sql key) {
        throw new UnsupportedOperationException("This source needs no probe");
    }

    /** The key of a repeated row, in a form that the source can compare only once it has repeated the row. */
    default Sql tied(Sql key, Sql columnOfRow) {
        return key;
    }

    /** Division that drops the remainder. */
    Sql divide(Sql dividend, Sql divisor);

    /** How many of the ascending thresholds a number reaches. */
    Sql rank(Sql number, List<Integer> thresholds);

    /**
     * The boundaries of one join.
     *
     * @param last a bucket that no value is above
     * @param search the bucket of an image, from 0; NULL for NULL
     */
    record Boundaries(List<Sql> withQueries, Sql last, UnaryOperator<Sql> search) {
        public Sql bucket(Sql image, @Nullable Sql whenNull) {
            return whenNull == null
                    ? search.apply(image)
                    : Sql.format("COALESCE(%s, %s)", search.apply(image), whenNull);
        }
    }

    /**
     * The keys that a row is to be repeated for: its buckets; or, if there are {@code widths}, its cells at each width.
     *
     * @param firstCell from a bucket and a width
     */
    record Repeat(
            String name,
            Sql firstBucket,
            Sql lastBucket,
            List<Integer> widths,
            BinaryOperator<Sql> firstCell,
            BinaryOperator<Sql> lastCell) {
        public Sql first(Sql bucket, Sql width) {
            return widths.isEmpty() ? bucket : firstCell.apply(bucket, width);
        }

        public Sql last(Sql bucket, Sql width) {
            return widths.isEmpty() ? bucket : lastCell.apply(bucket, width);
        }

        public String widthList() {
            return widths.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
    }

    /** A relation that is repeated, and the reference to its added key. */
    record Repeated(Sql prefix, Sql suffix, Sql key) {}
}

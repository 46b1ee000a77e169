package io.braid.driver.federation;

import io.braid.driver.cache.LocalTable;
import io.braid.driver.scan.Rows;
import io.braid.driver.spi.CancellationScope;
import io.braid.driver.spi.ValueReader;
import io.braid.rewriter.federation.local.RangeLink;
import io.braid.rewriter.federation.model.Renderer;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.Fragment;
import io.braid.rewriter.federation.pushdown.KeyLink;
import io.braid.rewriter.query.Settings;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** The database in this process that finishes one statement across databases. */
public interface LocalEngine extends AutoCloseable {
    /** Found by {@link ServiceLoader}. */
    interface Provider {
        Renderer renderer();

        boolean isPresent();

        /** Starts to load the engine's library in the background, the first time, as that takes longer than most statements. */
        void preload();

        /** Throws, with the remedy, if the engine's library is missing. */
        void requirePresent() throws SQLException;

        LocalEngine open(Settings limits, ZoneId zone, CancellationScope scope) throws SQLException;

        /** That of a {@link LocalTable}. */
        Renderer tableRenderer();

        /** Reads rows to their end, and keeps them under these names. */
        LocalTable keep(
                String name,
                List<String> columns,
                List<Type> types,
                Rows rows,
                ValueReader values,
                Settings limits,
                CancellationScope scope)
                throws SQLException;

        /** Streams rows to a Parquet file. A numeric with no precision gets the digits that its values need. */
        void writeParquet(Rows rows, List<String> names, List<Type> types, ValueReader values, Path file)
                throws SQLException;
    }

    static Provider provider() {
        return ServiceLoader.load(Provider.class, Provider.class.getClassLoader())
                .findFirst()
                .orElseThrow();
    }

    void createTable(Fragment fragment) throws SQLException;

    /** Adds the rows to the fragments' tables, and counts them. With several, the first column says whose each row is. */
    long[] load(Rows rows, List<Fragment> fragments, ValueReader values) throws SQLException;

    /** Readies a loaded fragment for a range join. */
    void addBuckets(RangeLink link) throws SQLException;

    /** The different values of a loaded column, as text; empty if there are more than so many. */
    Optional<List<String>> keys(KeyLink.FragmentKeys column, int most) throws SQLException;

    /** Computes the result whole, so that its errors, its timeout and its memory are all met here, and counts its rows. */
    long compute(String sql, long maxRows) throws SQLException;

    /** The rows in order from this one on, with times and intervals as text. Texts come three times as fast as the bytes of their UTF-8. */
    ResultSet result(List<Type> types, long first, boolean textsAsBytes) throws SQLException;

    static boolean isReadAsText(Type type) {
        return !type.isNumber() && !type.is(Type.Kind.BOOLEAN) && !type.is(Type.Kind.BINARY);
    }

    @Override
    void close() throws SQLException;
}

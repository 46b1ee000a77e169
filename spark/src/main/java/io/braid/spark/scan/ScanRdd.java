package io.braid.spark.scan;

import io.braid.driver.engine.ScanDivider;
import io.braid.driver.jdbc.BraidConnection;
import io.braid.driver.spi.CopyingVendor;
import io.braid.driver.spi.SharedSnapshot;
import io.braid.driver.support.Resources;
import io.braid.rewriter.sql.SqlState;
import io.braid.spark.compat.JdbcRows;
import io.braid.spark.compat.Seqs;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.InterruptibleIterator;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** One scan. It is divided, and its snapshot is taken, when a job first needs it. */
final class ScanRdd extends RDD<InternalRow> {
    private final transient ScanOptions options;
    private final Login login;
    private final String head;
    private final String where;
    private final StructType schema;

    private record Part(
            int index,
            String sql,
            boolean isWhole,
            @Nullable SharedSnapshot snapshot) implements Partition {}

    ScanRdd(SparkContext context, ScanOptions options, String head, String where, StructType schema) {
        super(context, Seqs.seq(List.<Dependency<?>>of()), ClassTag.apply(InternalRow.class));
        this.options = options;
        this.login = options.login();
        this.head = head;
        this.where = where;
        this.schema = schema;
    }

    @Override
    public Partition[] getPartitions() {
        ScanDivider.Division division = ScanException.guard(this::divide);
        List<String> parts = division.parts();
        log().info("Braid reads {} in {} tasks {}", options.table(), parts.size(), division.notes());
        return IntStream.range(0, parts.size())
                .mapToObj(i -> new Part(i, parts.get(i), parts.size() == 1, division.snapshot()))
                .toArray(Partition[]::new);
    }

    @Override
    public Iterator<InternalRow> compute(Partition partition, TaskContext task) {
        return ScanException.guard(() -> {
            ResultSet result = open((Part) partition, task);
            InputMetrics metrics = task.taskMetrics().inputMetrics();
            Iterator<InternalRow> plain = PlainRows.of(result, schema, login.sparkDialect(), metrics);
            return new InterruptibleIterator<>(
                    task, plain != null ? plain : JdbcRows.of(result, login.sparkDialect(), schema, metrics));
        });
    }

    private ScanDivider.Division divide() throws SQLException {
        BraidConnection connection = login.connect();
        ScanDivider.Division division;
        try {
            division = new ScanDivider(connection.session())
                    .divide(
                            head,
                            options.hints(),
                            where,
                            Math.max(2, sparkContext().defaultParallelism()));
        } catch (SQLException | RuntimeException e) {
            Resources.closeAfter(e, connection);
            throw e;
        }
        if (division.snapshot() == null) {
            connection.close();
        } else {
            SnapshotKeeper.keep(connection, sparkContext(), id(), options.snapshotTimeout());
        }
        return division;
    }

    private ResultSet open(Part part, TaskContext task) throws SQLException {
        BraidConnection connection = part.isWhole ? login.connect() : login.connectForPart();
        TaskCompletionListener close = ended -> ScanException.guard(() -> {
            connection.close();
            return true;
        });
        task.addTaskCompletionListener(close);
        if (part.snapshot != null && !part.snapshot.join(connection.session().connection())) {
            throw new SQLException(
                    "This plan's snapshot has been released, and a new one could mix two states of the table."
                            + " Run the action on a new Dataset, such as df.select(\"*\"), or raise snapshotTimeout.",
                    SqlState.SNAPSHOT_TOO_OLD.code());
        }
        if (connection.session().user().vendor() instanceof CopyingVendor vendor && !part.isWhole) {
            vendor.streamByCursor();
        }
        ResultSet result = connection.createStatement().executeQuery(part.sql);
        if (part.snapshot != null) {
            part.snapshot.checkStarted(part.sql, connection);
        }
        return result;
    }
}

package io.braid.rewriter.federation.pushdown;

import static java.util.Objects.requireNonNull;

import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Expr;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Operator;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The conditions by which one query is sent its join keys: as lists; or if they are many, as a few ranges or in batches. */
public final class KeyFilters {
    // MySQL gives up its index for a longer list than the first, and PostgreSQL may for one of the second.
    private static final List<Integer> BATCH_SIZES = List.of(20_000, 5_000);
    private static final int MOST_RANGES = 16;
    // Ranges are as good as lists if they have room for at most this many times the keys.
    private static final int SLACK = 2;

    private static final int FEWEST_IN_RANGES = 1_000;

    private final Fragment target;
    private final List<Expr> common = new ArrayList<>();
    private List<Expr> batches = List.of();

    public KeyFilters(Fragment target) {
        this.target = target;
    }

    /** Returns false if these keys cannot be sent. */
    public boolean add(Keys link, List<String> keys, Meaning meaning) throws SQLException {
        return link instanceof Bounds bounds ? addRanges(bounds, keys) : addKeys((JoinKeys) link, keys, meaning);
    }

    /** Without an index, each range is tested on each row. */
    private boolean addRanges(Bounds bounds, List<String> limits) throws SQLException {
        Optional<Expr> few = bounds.filter(limits, MOST_RANGES);
        Optional<Expr> all = bounds.filter(limits, Bounds.MOST);
        return (all.equals(few) || all.isEmpty() || !searchesIndex(all.get()) ? few : all)
                .map(common::add)
                .orElse(false);
    }

    private boolean addKeys(JoinKeys link, List<String> keys, Meaning meaning) throws SQLException {
        boolean areNumbers = link.target().type().isExact();
        List<Expr.Constant> sorted = keys.size() < FEWEST_IN_RANGES ? List.of() : link.sorted(keys);
        List<List<Expr.Constant>> runs = areNumbers && !sorted.isEmpty() ? runs(sorted) : List.of();
        double room = runs.stream()
                .mapToDouble(run -> gap(run.get(0), run.get(run.size() - 1)))
                .sum();
        boolean isTight = !runs.isEmpty() && room <= SLACK * sorted.size();
        // Numbers with no gaps among them say no more than their ends do.
        Optional<Expr> list = isTight && room < sorted.size() ? Optional.empty() : link.filter(keys, meaning);
        if (list.isPresent() || sorted.isEmpty()) {
            return list.map(common::add).orElse(false);
        }
        if (areNumbers) {
            common.add(Expr.junction(
                    Operator.OR,
                    runs.stream().map(run -> between(link.target(), run)).toList()));
        }
        for (int size : isTight || !batches.isEmpty() ? List.<Integer>of() : BATCH_SIZES) {
            List<Expr> lists = IntStream.iterate(0, first -> first < sorted.size(), first -> first + size)
                    .mapToObj(first ->
                            Expr.isIn(link.target(), sorted.subList(first, Math.min(sorted.size(), first + size))))
                    .toList();
            if (searchesIndex(lists.get(0))) {
                batches = lists;
                return true;
            }
        }
        return areNumbers;
    }

    /** The conditions for a single run of the query. */
    public List<Expr> single() {
        return common;
    }

    /** The queries whose rows together are enough. If they are several, they must be read as of one moment. */
    public List<Fragment.Remote> queries() throws SQLException {
        Fragment.Remote whole = target.remote(List.of(), false);
        List<Fragment.Remote> queries = new ArrayList<>();
        for (Expr batch : batches) {
            queries.add(target.remote(List.of(batch), false));
        }
        // One that had lost its keys would give the others' rows again.
        return queries.isEmpty() || queries.contains(whole) ? List.of(target.remote(common, false)) : queries;
    }

    /** Those to show in a plan. */
    public List<Expr> shown() {
        return batches.isEmpty() ? common : batches.subList(0, 1);
    }

    /** Each batch would otherwise read the whole table, or match rows that another does. */
    private boolean searchesIndex(Expr some) throws SQLException {
        Catalog catalog = target.catalog();
        try {
            return target.isRowByRow()
                    && catalog.renderer().loosen(some).equals(some)
                    && catalog.estimate(
                                    Sql.of(target.remote(List.of(some), false).sql()))
                            .filter(estimate -> !estimate.fullScan())
                            .isPresent();
        } catch (Declined unknown) {
            return false;
        }
    }

    /** The numbers, cut at their widest gaps. */
    private static List<List<Expr.Constant>> runs(List<Expr.Constant> sorted) {
        double[] gaps = IntStream.range(1, sorted.size())
                .mapToDouble(i -> gap(sorted.get(i - 1), sorted.get(i)))
                .toArray();
        double[] ascending = DoubleStream.of(gaps).sorted().toArray();
        double narrow = ascending.length < MOST_RANGES ? 0 : ascending[ascending.length - MOST_RANGES];
        List<List<Expr.Constant>> runs = new ArrayList<>();
        for (int first = 0, i = 1; i <= sorted.size(); i++) {
            if (i == sorted.size() || gaps[i - 1] > narrow) {
                runs.add(sorted.subList(first, i));
                first = i;
            }
        }
        return runs;
    }

    private static double gap(Expr.Constant low, Expr.Constant high) {
        return ((BigDecimal) requireNonNull(high.value()))
                .subtract((BigDecimal) low.value())
                .doubleValue();
    }

    private static Expr between(Expr column, List<Expr.Constant> run) {
        return Expr.junction(
                Operator.AND,
                List.of(
                        Expr.call(Operator.ORDERED, "<=", Type.BOOLEAN, run.get(0), column),
                        Expr.call(Operator.ORDERED, "<=", Type.BOOLEAN, column, run.get(run.size() - 1))));
    }
}

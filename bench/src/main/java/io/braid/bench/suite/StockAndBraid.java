package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.measure.InterleavedRuns;
import io.braid.bench.measure.Measurement;
import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Subject;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Report;
import io.braid.bench.report.Table;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The stock driver and Braid, each on a connection with default settings that stays open between laps. */
record StockAndBraid(Dataset data, Measurements stock, Measurements braid) {
    interface Work {
        Measurement run(Connection connection) throws Exception;
    }

    static StockAndBraid overSameRows(InterleavedRuns race, Dataset data, Work forStock, Work forBraid)
            throws Exception {
        StockAndBraid duel = run(race, data, forStock, forBraid);
        duel.braid.requireRowsOf(duel.stock);
        return duel;
    }

    static StockAndBraid run(InterleavedRuns race, Dataset data, Work forStock, Work forBraid) throws Exception {
        try (Connection stock = data.stock();
                Connection braid = data.braid()) {
            List<Measurements> laps = race.run(
                    new Subject("stock", () -> forStock.run(stock)), new Subject("Braid", () -> forBraid.run(braid)));
            return new StockAndBraid(data, laps.get(0), laps.get(1));
        }
    }

    void judge(Report report, String work, Bar bar) {
        judge(report, work, bar, Measurement::total);
    }

    void judge(Report report, String work, Bar bar, Function<Measurement, Duration> time) {
        report.judge(Table.AGAINST_STOCK, data.serverName() + ": " + work, stock.median(time), braid.median(time), bar);
    }
}

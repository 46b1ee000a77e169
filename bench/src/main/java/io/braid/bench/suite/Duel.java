package io.braid.bench.suite;

import io.braid.bench.data.Dataset;
import io.braid.bench.measure.Contender;
import io.braid.bench.measure.Lap;
import io.braid.bench.measure.Laps;
import io.braid.bench.measure.Race;
import io.braid.bench.report.Bar;
import io.braid.bench.report.Report;
import io.braid.bench.report.Table;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The stock driver and Braid, each on a connection with default settings that stays open between laps. */
record Duel(Dataset data, Laps stock, Laps braid) {
    interface Work {
        Lap run(Connection connection) throws Exception;
    }

    static Duel overSameRows(Race race, Dataset data, Work forStock, Work forBraid) throws Exception {
        Duel duel = run(race, data, forStock, forBraid);
        duel.braid.requireRowsOf(duel.stock);
        return duel;
    }

    static Duel run(Race race, Dataset data, Work forStock, Work forBraid) throws Exception {
        try (Connection stock = data.stock();
                Connection braid = data.braid()) {
            List<Laps> laps = race.run(
                    new Contender("stock", () -> forStock.run(stock)),
                    new Contender("Braid", () -> forBraid.run(braid)));
            return new Duel(data, laps.get(0), laps.get(1));
        }
    }

    void judge(Report report, String work, Bar bar) {
        judge(report, work, bar, Lap::total);
    }

    void judge(Report report, String work, Bar bar, Function<Lap, Duration> time) {
        report.judge(Table.AGAINST_STOCK, data.serverName() + ": " + work, stock.median(time), braid.median(time), bar);
    }
}

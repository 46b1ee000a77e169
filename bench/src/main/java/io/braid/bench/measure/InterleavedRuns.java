package io.braid.bench.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Runs contenders in turns, so that a change in the machine's load or caches falls on all of them alike. */
public record InterleavedRuns(int warmUps, int rounds) {
    /** Returns each contender's laps, in the order given, once all have been seen to read the first one's rows. */
    public List<Measurements> overSameRows(Subject... contenders) throws Exception {
        List<Measurements> results = run(contenders);
        results.forEach(laps -> laps.requireRowsOf(results.get(0)));
        return results;
    }

    /** Returns each contender's laps, in the order given. The caller checks the rows. */
    public List<Measurements> run(Subject... contenders) throws Exception {
        List<Measurements> results = Stream.of(contenders)
                .map(contender -> new Measurements(contender.name(), new ArrayList<>()))
                .toList();
        for (int round = -warmUps; round < rounds; round++) {
            StringJoiner progress = new StringJoiner(", ", round < 0 ? "  warm-up: " : "  round: ", "");
            for (int turn = 0; turn < contenders.length; turn++) {
                int next = Math.floorMod(round + turn, contenders.length);
                // Nobody pays for another's garbage.
                System.gc();
                Measurement lap = contenders[next].lap().call();
                progress.add(contenders[next].name() + " " + Times.format(lap.total()));
                if (round >= 0) {
                    results.get(next).laps().add(lap);
                }
            }
            System.err.println(progress);
        }
        return results;
    }
}

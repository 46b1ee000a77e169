package io.braid.bench.load;

import io.braid.bench.data.Dataset;
import io.braid.bench.measure.Checksum;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Clients that each keep one connection, and work through the same mix without a pause. */
public final class ClientPool {
    public static final int CLIENTS = 32;

    private static final int KEYS = 64;
    private static final int KEY_STRIDE = 1_500;
    private static final int SAMPLES = 60;

    private final Dataset data;
    // Filled by whichever run comes first, and checked by every chore after.
    private final Map<List<Object>, Checksum> answers = new ConcurrentHashMap<>();

    /** {@code before} and {@code after} are with no client connected. */
    public record Shift(
            long chores, Duration time, ResourceUsage before, List<ResourceUsage> during, ResourceUsage after) {}

    public ClientPool(Dataset data) throws SQLException {
        this.data = data;
        try (Connection connection = data.stock();
                Statement statement = connection.createStatement()) {
            statement.execute("DROP TABLE IF EXISTS load_counters");
            statement.execute("CREATE TABLE load_counters (id INT PRIMARY KEY, n INT)");
            statement.execute(IntStream.rangeClosed(1, KEYS)
                    .mapToObj(key -> "(" + key * KEY_STRIDE + ", 0)")
                    .collect(Collectors.joining(", ", "INSERT INTO load_counters VALUES ", "")));
        }
    }

    public Shift work(boolean throughBraid, Duration length) throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        AtomicBoolean stop = new AtomicBoolean();
        LongAdder done = new LongAdder();
        try (Connection observer = data.stock()) {
            ResourceUsage before = ResourceUsage.read(data.engine(), observer);
            long start = System.nanoTime();
            List<Future<Boolean>> running = IntStream.range(0, CLIENTS)
                    .mapToObj(seed -> clients.submit(() -> serve(throughBraid, new Random(seed), stop, done)))
                    .toList();
            List<ResourceUsage> during = new ArrayList<>();
            while (System.nanoTime() - start < length.toNanos()
                    && running.stream().noneMatch(Future::isDone)) {
                TimeUnit.NANOSECONDS.sleep(Math.max(length.toNanos() / SAMPLES, TimeUnit.SECONDS.toNanos(10)));
                during.add(ResourceUsage.read(data.engine(), observer));
                System.err.println("  " + (throughBraid ? "Braid: " : "stock: ") + done + " chores, "
                        + during.get(during.size() - 1));
            }
            long chores = done.sum();
            Duration time = Duration.ofNanos(System.nanoTime() - start);
            stop.set(true);
            for (Future<Boolean> client : running) {
                client.get();
            }
            clients.shutdown();
            TimeUnit.SECONDS.sleep(3);
            return new Shift(chores, time, before, during, ResourceUsage.read(data.engine(), observer));
        } finally {
            stop.set(true);
            clients.shutdown();
        }
    }

    private boolean serve(boolean throughBraid, Random random, AtomicBoolean stop, LongAdder done) throws SQLException {
        List<Operation> deck = new ArrayList<>();
        Stream.of(Operation.values()).forEach(chore -> deck.addAll(Collections.nCopies(chore.share, chore)));
        Collections.shuffle(deck, random);
        try (Connection connection = throughBraid ? data.braid() : data.stock()) {
            for (int turn = 0; !stop.get(); turn++) {
                Operation chore = deck.get(turn % deck.size());
                int key = (1 + random.nextInt(KEYS)) * KEY_STRIDE;
                Checksum answer = chore.run(connection, key);
                if (!answer.equals(answers.computeIfAbsent(List.of(chore, key), first -> answer))) {
                    throw new IllegalStateException(chore + " " + key + " gave other rows than before");
                }
                done.increment();
            }
        }
        return true;
    }
}

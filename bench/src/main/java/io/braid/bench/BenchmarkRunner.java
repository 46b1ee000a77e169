package io.braid.bench;

import io.braid.bench.data.GeoRanges;
import io.braid.bench.suite.Benchmark;
import io.braid.bench.suite.BenchmarkContext;
import io.braid.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** Runs the chosen benchmarks. Progress goes to standard error, and Markdown to standard output. */
@Command(
        name = "bench/run",
        showDefaultValues = true,
        sortOptions = false,
        description = "Measures Braid against the stock drivers. Exits with 1 if a bar is missed.",
        footer = {
            "",
            "Handled by the script:",
            "  -JOPTION     Passes OPTION to this JVM and to its children.",
            "  --no-build   Uses the last build."
        })
public final class BenchmarkRunner implements Callable<Integer> {
    private static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Benchmark.all().stream().map(Benchmark::name).iterator();
        }
    }

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Any of ${COMPLETION-CANDIDATES}; or far, for those about distance. Default: all.")
    List<String> names = List.of();

    @Option(names = "--server", paramLabel = "SERVER", description = "postgres or mysql.")
    List<Engine> engines = List.of(Engine.values());

    @Option(names = "--rows", description = "Rows in the table hits.")
    int rows = 3_000_000;

    @Option(names = "--rounds", description = "Measured rounds, after the warm-up.")
    int rounds = 5;

    @Option(names = "--minutes", description = "How long 'load' and 'serve-load' keep Braid busy.")
    int minutes = 10;

    @Option(names = "--chart", description = "Where 'peers' draws its chart. That of 'far' goes beside it.")
    Path chart = Path.of("docs/scans.svg");

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new BenchmarkRunner())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (rows < 1 || rounds < 1 || minutes < 1) {
            throw misuse("--rows, --rounds and --minutes must be at least 1");
        }
        List<Benchmark> chosen = names.isEmpty()
                ? Benchmark.all()
                : names.stream()
                        .flatMap(name -> name.equals("far") ? Benchmark.FAR.stream() : Stream.of(name))
                        .map(this::named)
                        .toList();
        try (BenchmarkContext context =
                new BenchmarkContext(engines, rows, rounds, Duration.ofMinutes(minutes), chart)) {
            chosen.forEach(benchmark -> run(benchmark, context));
            System.out.println(context.report().markdown());
            System.out.println(conditions());
            if (chosen.stream().map(Benchmark::name).toList().containsAll(Benchmark.FAR)) {
                Files.writeString(
                        chart.resolveSibling("far.svg"), context.farChart().svg());
            }
            return context.report().passed() ? 0 : 1;
        }
    }

    /** One failure should not cost a long run its other results. */
    @SuppressWarnings("CatchAndPrintStackTrace")
    private static void run(Benchmark benchmark, BenchmarkContext context) {
        System.err.println(benchmark.name());
        try {
            benchmark.body().run(context);
        } catch (Exception e) {
            e.printStackTrace();
            context.report().error(benchmark.name(), e);
        }
    }

    private Benchmark named(String name) {
        return Benchmark.all().stream()
                .filter(benchmark -> benchmark.name().equals(name))
                .findFirst()
                .orElseThrow(() -> misuse("No benchmark is named " + name));
    }

    private ParameterException misuse(String message) {
        return new ParameterException(new CommandLine(new BenchmarkRunner()), message);
    }

    private String conditions() {
        return String.format(
                Locale.ROOT,
                "%,d rows; medians of %d rounds or more; %d %s cores; Java %s with a %d MB heap.%nRanges: %s.",
                rows,
                rounds,
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                System.getProperty("java.version"),
                Runtime.getRuntime().maxMemory() >> 20,
                GeoRanges.CREDIT);
    }
}

package io.braid.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.testkit.JdbcUrl;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/**
 * A contender in a JVM of its own, for work that needs another heap or class path. The child stays warm between laps:
 * it runs one for each line on its input, and exits when that ends.
 */
public final class ChildJvm implements AutoCloseable {
    /** Unlike the command line, the environment does not show the password to other users. */
    private static final String URL_VARIABLE = "BRAID_BENCH_URL";
    /** The JVM, a profiler or a library may print to the child's output too. */
    private static final String LAP_PREFIX = "lap ";

    private final Process process;
    private final BufferedReader output;

    private ChildJvm(Process process) {
        this.process = process;
        this.output = process.inputReader(UTF_8);
    }

    /** Starts {@code java} with this JVM's options, less its heap's, and then the given arguments. */
    public static ChildJvm start(JdbcUrl url, List<String> javaArguments) throws IOException {
        return start(List.of(url), javaArguments);
    }

    public static ChildJvm start(List<JdbcUrl> urls, List<String> javaArguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(inheritedOptions());
        command.addAll(javaArguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        builder.environment().put(URL_VARIABLE, urls.stream().map(JdbcUrl::text).collect(Collectors.joining("\n")));
        return new ChildJvm(builder.start());
    }

    public static List<String> inheritedOptions() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !option.matches("-Xm[sx].*|-XX:\\+AlwaysPreTouch"))
                .toList();
    }

    /** In the child: the URL that it was started with. */
    public static JdbcUrl url() {
        return urls().get(0);
    }

    public static List<JdbcUrl> urls() {
        return System.getenv()
                .getOrDefault(URL_VARIABLE, "")
                .lines()
                .map(JdbcUrl::parse)
                .toList();
    }

    /** In the child: runs laps until the parent is done. */
    public static void serve(Callable<Measurement> work) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        while (requests.readLine() != null) {
            System.gc();
            Measurement lap = work.call();
            System.out.println(LAP_PREFIX + lap.firstRow() + " " + lap.total() + " "
                    + lap.checksum().rows() + " " + lap.checksum().sum());
        }
    }

    public Measurement lap() throws IOException, InterruptedException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(LAP_PREFIX)) {
                String[] fields = line.substring(LAP_PREFIX.length()).split(" ", -1);
                return new Measurement(
                        Duration.parse(fields[0]),
                        Duration.parse(fields[1]),
                        new Checksum(Long.parseLong(fields[2]), Long.parseLong(fields[3])));
            }
            System.err.println(line);
        }
        throw new IOException("The child JVM exited with status " + process.waitFor());
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        output.lines().forEach(System.err::println);
    }
}

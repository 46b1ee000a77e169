package io.braid.cli;

import io.braid.driver.support.Threads;
import io.braid.driver.support.Version;
import io.braid.serve.Front;
import io.braid.serve.Policy;
import io.braid.serve.Tls;
import io.braid.serve.backend.Upstream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Starts the front. */
@Command(
        name = "java -jar braid-all.jar serve",
        description = "Serves PostgreSQL's protocol, so that a tool with no JDBC can use Braid.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {"", "Each client gives its own password, and PostgreSQL judges it."})
final class Serve implements Callable<Integer> {
    private static final Pattern ADDRESS = Pattern.compile("(?:\\[?(.*?)]?:)?(\\d{1,5})");
    private static final int LAST_PORT = 65_535;

    @Mixin
    private Login login = new Login();

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where to listen. The default is ${DEFAULT-VALUE}.")
    private String listen = "127.0.0.1:5433";

    @Option(
            names = "--users",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            paramLabel = "NAME",
            description = "The logins that may connect. The default is that of -u.")
    private List<String> users = new ArrayList<>();

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "A certificate in PEM, needed beyond loopback.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its key.")
    private @Nullable Path key;

    @Option(
            names = "--max-clients",
            paramLabel = "COUNT",
            description = "Refuse clients past so many. The default is ${DEFAULT-VALUE}.")
    private int maxClients = 250;

    @Option(
            names = "--login-timeout",
            paramLabel = "SECONDS",
            description = "The time that a client has to log in. The default is ${DEFAULT-VALUE}.")
    private int loginSeconds = 30;

    @Mixin
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private Help help = new Help();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws SQLException, IOException {
        Properties properties = login.withoutPrompt();
        Upstream upstream = new Upstream(login.url(), properties);
        List<String> logins = users.isEmpty() ? List.of(upstream.user()) : users;
        require(!logins.contains(""), "Name the logins that may connect, with -u NAME or --users NAME,NAME.");
        require((certificate == null) == (key == null), "--tls-cert and --tls-key go together.");
        require(maxClients > 0 && loginSeconds > 0, "--max-clients and --login-timeout must be at least 1.");
        Policy policy = new Policy(
                address(),
                Set.copyOf(logins),
                certificate == null || key == null ? null : Tls.context(certificate, key),
                maxClients,
                Duration.ofSeconds(loginSeconds));
        Front front = new Front(upstream, policy, System.out::println);
        Runtime.getRuntime().addShutdownHook(Threads.create("braid-shutdown", front::stop));
        InetAddress host = policy.address().getAddress();
        System.out.printf(
                "Braid %s stands before %s. Connect with:%n  psql -h %s -p %d -U %s %s%n",
                Version.TEXT,
                upstream,
                host.isAnyLocalAddress() ? "localhost" : policy.address().getHostString(),
                front.port(),
                logins.get(0),
                upstream.database());
        front.serve();
        return 0;
    }

    private InetSocketAddress address() {
        Matcher parts = ADDRESS.matcher(listen.strip());
        require(
                parts.matches() && Integer.parseInt(parts.group(2)) <= LAST_PORT,
                "--listen takes a host and a port, such as 127.0.0.1:5433, not '" + listen + "'.");
        String host = parts.group(1) == null || parts.group(1).isEmpty() ? "127.0.0.1" : parts.group(1);
        InetSocketAddress address = new InetSocketAddress(host, Integer.parseInt(parts.group(2)));
        require(!address.isUnresolved(), "There is no host " + host + " to listen on.");
        return address;
    }

    private void require(boolean holds, String message) {
        if (!holds) {
            throw new ParameterException(command.commandLine(), message);
        }
    }
}

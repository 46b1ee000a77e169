package io.braid.rewriter.golden;

import io.braid.rewriter.dialect.mysql.MySqlDialect;
import io.braid.rewriter.dialect.mysql.MySqlHostSyntax;
import io.braid.rewriter.dialect.mysql.MySqlMeaning;
import io.braid.rewriter.dialect.postgres.PostgresHostSyntax;
import io.braid.rewriter.dialect.postgres.PostgresMeaning;
import io.braid.rewriter.federation.FederationPrinter;
import io.braid.rewriter.federation.model.Catalog;
import io.braid.rewriter.federation.model.Catalogs;
import io.braid.rewriter.federation.model.Host;
import io.braid.rewriter.federation.model.Host.Lack;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Meaning;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.federation.pushdown.PushdownPolicy;
import io.braid.rewriter.federation.ship.Shipment;
import io.braid.rewriter.federation.ship.ShipmentPlanner;
import io.braid.rewriter.query.Query;
import io.braid.rewriter.query.Settings;
import io.braid.rewriter.spi.Overloads;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What the own server and a catalog are each sent, where the server finishes a statement. The options are the server's dialect and the catalogs'. */
class ShipmentTest {
    @Test
    void shipsAsRecorded() throws IOException {
        GoldenFile.check("shipment.txt", ShipmentTest::plans);
    }

    /** A line is shown once, under the first catalog that has it. */
    private static List<String> plans(List<String> options, String statement) throws SQLException {
        FakeCatalog own = new FakeCatalog(null, Dialects.named(options.get(0)));
        Host host = own.dialect() instanceof MySqlDialect mysql
                ? new FakeHost(
                        new MySqlMeaning(mysql, "", "utf8mb4_general_ci", true), new MySqlHostSyntax(mysql.isMariaDb()))
                : new FakeHost(new PostgresMeaning(own, true, true, true, Overloads.NONE), new PostgresHostSyntax());
        Set<String> seen = new HashSet<>();
        List<String> lines = new ArrayList<>();
        for (String source : options.subList(1, options.size())) {
            Catalogs catalogs = new FakeCatalogs(own, new FakeCatalog("other", Dialects.named(source)), host.meaning());
            Query query = Query.of(statement, own.dialect(), own.dialect().backslashEscapes(), true);
            Shipment shipment = new ShipmentPlanner(
                            query,
                            true,
                            Settings.DEFAULT_THRESHOLD,
                            Set.of("other"),
                            catalogs,
                            host,
                            new PushdownPolicy())
                    .pushedDown(true);
            new FederationPrinter()
                    .lines(shipment, own.dialect(), null, FederationPrinter.Values.SHOWN).stream()
                            .filter(line -> !line.matches("(==|Ship|\\+- Scan) .*") && seen.add(line))
                            .forEach(line -> lines.add(source + ": " + line.strip()));
        }
        return lines;
    }

    /** It has every type but enums, and knows no function of the user's. */
    private record FakeHost(Meaning meaning, HostSyntax syntax) implements Host {
        @Override
        public Host.ShippedColumn adopt(Catalog.StoredColumn column, Catalog source) {
            return new Host.ShippedColumn(
                    column.name(),
                    column.type(),
                    column.type().name(),
                    null,
                    null,
                    UnaryOperator.identity(),
                    column.type().is(Type.Kind.ENUM) ? Lack.LABEL_ORDER : null);
        }

        @Override
        public Calls calls(Set<String> functions) {
            return new Calls(false, false, false);
        }
    }
}

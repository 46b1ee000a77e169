package io.braid.driver.connector.postgres;

import io.braid.driver.spi.Addition;
import io.braid.driver.spi.Probe;
import io.braid.driver.spi.RemoteQuery;
import io.braid.rewriter.dialect.postgres.PostgresDialect;
import io.braid.rewriter.dialect.postgres.PostgresHostSyntax;
import io.braid.rewriter.federation.model.Host.ShippedColumn;
import io.braid.rewriter.federation.model.HostSyntax;
import io.braid.rewriter.federation.model.Type;
import io.braid.rewriter.spi.Carrier;
import io.braid.rewriter.spi.DescribedColumn;
import io.braid.rewriter.sql.Declined;
import io.braid.rewriter.sql.Sql;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Groups as an array constant for each column. */
record PostgresCarrier(Probe probe, PostgresSession session) implements Carrier {
    private static final HostSyntax SYNTAX = new PostgresHostSyntax();

    @Override
    public Table tableLike(Sql query) throws SQLException, Declined {
        ResultSetMetaData result =
                probe.ask(Addition.DEFINITION, new RemoteQuery(query, probe.bindings()), ResultSet::getMetaData);
        List<String> names = new ArrayList<>();
        for (int column = 1; column <= result.getColumnCount(); column++) {
            names.add(result.getColumnLabel(column));
        }
        List<@Nullable String> collations =
                probe.rows(PostgresStage.collations(names, query)).get(0);
        List<ShippedColumn> columns = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            columns.add(column(result, i + 1, collations.get(i)));
        }
        boolean hasArrayNulls = session.hasArrayNulls();
        return rows -> {
            PostgresArrays arrays =
                    new PostgresArrays(columns, text -> Sql.of(PostgresDialect.string(text)), hasArrayNulls);
            rows.forEach(arrays::add);
            return arrays.finish(Sql.EMPTY);
        };
    }

    @Override
    public String count(String partial) {
        return SYNTAX.count(partial);
    }

    @Override
    public String sum(String partial, DescribedColumn term) {
        boolean isNarrow = term.jdbcType() == Types.SMALLINT || term.jdbcType() == Types.INTEGER;
        return SYNTAX.sum(partial, isNarrow ? Type.BIGINT : Type.of(Type.Kind.NUMERIC));
    }

    @Override
    public boolean computesPastTypes() {
        return false;
    }

    private static ShippedColumn column(ResultSetMetaData result, int column, @Nullable String collation)
            throws SQLException, Declined {
        String name = result.getColumnTypeName(column);
        ShippedColumn known = PostgresHostTypes.computed(result, column);
        String declaration = switch (name) {
            case "smallserial" -> "int2";
            case "serial" -> "int4";
            case "bigserial" -> "int8";
            case "bpchar" -> name;
            default -> known == null ? null : known.declaration();
        };
        if (declaration == null || collation == null) {
            throw new Declined("a value of the type " + name + " cannot be sent back");
        }
        return new ShippedColumn(
                result.getColumnLabel(column),
                known == null ? Type.TEXT : known.type(),
                declaration,
                collation.equals("\"default\"") ? null : collation,
                null,
                UnaryOperator.identity(),
                null);
    }
}

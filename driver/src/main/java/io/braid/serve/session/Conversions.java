package io.braid.serve.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.rewriter.sql.Declined;
import io.braid.serve.backend.Questions;
import io.braid.serve.result.BinaryCells;
import io.braid.serve.wire.Bind;
import io.braid.serve.wire.ColumnDescription;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The engine moves only texts. This checks that a client's binary values lose nothing as texts, and has the server read its parameters. */
record Conversions(Questions server, SessionSettings settings) {
    // The server allows no more items in a select list.
    private static final int MOST_BINARY_PARAMETERS = 1_664;

    void requireExact(List<ColumnDescription> columns) throws Declined {
        Declined.unless(
                columns.stream().allMatch(column -> !column.isBinary() || BinaryCells.canConvert(column.type())),
                "it cannot give an anonymous record in binary. Cast it to a named type, or to text");
        requireWholeFloats(columns.stream().filter(ColumnDescription::isBinary).map(ColumnDescription::type));
    }

    List<@Nullable String> texts(Bind bind, List<Integer> types) throws IOException, SQLException, Declined {
        List<byte @Nullable []> values = bind.values();
        if (bind.hasBinaryValues() && !values.isEmpty()) {
            requireWholeFloats(types.stream());
            Declined.unless(
                    types.size() <= MOST_BINARY_PARAMETERS,
                    "it has over " + MOST_BINARY_PARAMETERS + " parameters, and some are binary");
            String question = IntStream.rangeClosed(1, types.size())
                    .mapToObj(number -> "$" + number)
                    .collect(Collectors.joining(", ", "SELECT ", ""));
            values = server.rows(question, types, bind.withResultFormats(List.of()))
                    .get(0);
        }
        List<@Nullable String> texts = new ArrayList<>();
        for (byte[] value : values) {
            texts.add(value == null ? null : new String(value, UTF_8));
        }
        return texts;
    }

    private void requireWholeFloats(Stream<Integer> types) throws Declined {
        Declined.unless(
                settings.printsFloatsWhole() || types.noneMatch(BinaryCells::mayHoldFloats),
                "binary values need extra_float_digits to be 1 or more");
    }
}

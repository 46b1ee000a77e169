package io.braid.cli;

import com.google.gson.JsonParser;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Streams a result as one object a line, by themselves or in an array. A number keeps all its digits, and one that JSON lacks is a string. */
final class JsonOutput {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

    private JsonOutput() {}

    static void write(Job job, ResultSet result, boolean isArray, Writer out) throws SQLException, IOException {
        Cells cells = new Cells(result);
        List<String> keys = cells.distinctLabels();
        out.write(isArray ? "[" : "");
        while (job.next(result)) {
            if (isArray) {
                out.write(job.rows() == 1 ? "\n" : ",\n");
            }
            JsonWriter json = new JsonWriter(out).beginObject();
            @Nullable String[] row = cells.row();
            for (int i = 0; i < row.length; i++) {
                String cell = row[i];
                json.name(keys.get(i));
                if (cell != null
                        && (cells.isTruth(i)
                                || (cells.isNumber(i) && NUMBER.matcher(cell).matches()))) {
                    json.jsonValue(cell);
                } else if (cell != null && cells.isJson(i)) {
                    // A document may have line breaks of its own.
                    json.jsonValue(JsonParser.parseString(cell).toString());
                } else {
                    json.value(cell);
                }
            }
            json.endObject();
            out.write(isArray ? "" : "\n");
        }
        out.write(isArray ? "\n]\n" : "");
    }
}

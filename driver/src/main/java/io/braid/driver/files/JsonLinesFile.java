package io.braid.driver.files;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.braid.driver.files.Line.Stored;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A file with a JSON object on each line. Its keys are the columns. */
record JsonLinesFile(Path path, Origin origin, FileOptions options) {
    void read(RowSink sink) throws SQLException, IOException {
        List<String> lastKeys = List.of();
        int[] columns = new int[0];
        try (Lines lines = new Lines(path, Lines.Syntax.WHOLE_LINES, origin, options)) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                sink.check();
                if (line.width() == 0) {
                    continue;
                }
                Map<String, JsonElement> members = members(line);
                Line.requireWithinLimits(origin, line.number, members.size(), 0);
                List<String> keys = List.copyOf(members.keySet());
                columns = keys.equals(lastKeys) ? columns : sink.columns(keys);
                lastKeys = keys;
                sink.add(
                        Line.of(
                                line.number,
                                members.values().stream()
                                        .map(JsonLinesFile::text)
                                        .toList(),
                                members.values().stream()
                                        .map(JsonLinesFile::stored)
                                        .toList()),
                        columns);
            }
        }
    }

    private Map<String, JsonElement> members(Line line) throws SQLException {
        Map<String, JsonElement> members = new LinkedHashMap<>();
        Set<String> names = new HashSet<>();
        try (JsonReader json = new JsonReader(new StringReader(line.text(0)))) {
            json.setStrictness(Strictness.STRICT);
            for (json.beginObject(); json.hasNext(); ) {
                String name = json.nextName();
                if (!names.add(name.toLowerCase(Locale.ROOT))) {
                    throw origin.error(
                            line.number,
                            "the key " + Origin.quote(name) + " comes twice, in one letter case or another.");
                }
                members.put(name, JsonParser.parseReader(json));
            }
            json.endObject();
            if (line.size() == 1 && json.peek() == JsonToken.END_DOCUMENT) {
                return members;
            }
        } catch (IOException | JsonParseException | IllegalStateException malformed) {
            // The library's message would name a line of its own counting.
        }
        throw origin.error(line.number, line.quoted() + " is not one whole JSON object. Each line must be one.");
    }

    private static String text(JsonElement value) {
        if (value.isJsonNull()) {
            return "";
        }
        return value.isJsonPrimitive() ? value.getAsString() : value.toString();
    }

    private static Stored stored(JsonElement value) {
        if (!value.isJsonPrimitive()) {
            return value.isJsonNull() ? Stored.UNSAID : Stored.JSON;
        }
        return value.getAsJsonPrimitive().isString() ? Stored.TEXT : Stored.VALUE;
    }
}

package io.braid.driver.connector.mysql;

import io.braid.rewriter.spi.TableMetadata.Layout;
import io.braid.rewriter.sql.syntax.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table's {@link Layout} from {@code SHOW CREATE TABLE}, which gives each column a line. */
final class MySqlLayout {
    private static final Pattern COLUMN =
            Pattern.compile("\n  (`(?:[^`]|``)+`|\"(?:[^\"]|\"\")+\"|[^\\s`\"]+) ([a-z][^\n]*)");
    private static final Pattern STRING = Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'");
    private static final Pattern COMPUTED_DEFAULT = Pattern.compile(" ON UPDATE | DEFAULT (?!NULL|[bx]?'|-?\\d)");

    private MySqlLayout() {}

    static Layout of(String definition) {
        List<String> hidden = new ArrayList<>(List.of("_rowid"));
        List<String> computed = new ArrayList<>();
        for (Matcher line = COLUMN.matcher(definition); line.find(); ) {
            String name = new Identifier(line.group(1)).value();
            String options = STRING.matcher(line.group(2)).replaceAll("''");
            if (options.contains(" INVISIBLE")) {
                hidden.add(name);
            }
            if (COMPUTED_DEFAULT.matcher(options).find()) {
                computed.add(name);
            }
        }
        if (definition.contains(" WITH SYSTEM VERSIONING") && !definition.contains(" AS ROW START")) {
            hidden.addAll(List.of("row_start", "row_end"));
        }
        return new Layout(List.copyOf(hidden), List.copyOf(computed), false);
    }
}

package io.braid.driver.files;

import io.braid.driver.files.FileOptions.Option;
import io.braid.driver.files.Lines.Syntax;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file whose cells are divided by a delimiter. */
record CsvFile(Path path, Origin origin, FileOptions options) {
    private static final List<Character> DELIMITERS = List.of('\t', ',', ';', '|');
    private static final int HEAD_LINES = 100;
    // Excel's way to name the delimiter.
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?");

    /** How it turned out to be written. With {@code isPlain}, any reader of CSV would find the same header and rows. */
    record Form(char delimiter, boolean isPlain, boolean hasLineBreaks) {}

    Form read(Format format, RowSink sink) throws SQLException, IOException {
        int skipped = Math.max(0, options.number(Option.HEADER_LINE).orElse(0) - 1);
        Matcher named = SEPARATOR_LINE.matcher(head(Syntax.WHOLE_LINES, 0, 1).stream()
                .map(line -> line.word(0))
                .findFirst()
                .orElse(""));
        Optional<Character> given = options.character(Option.DELIMITER)
                .or(() -> format == Format.TSV ? Optional.of('\t') : Optional.empty());
        if (named.matches() && !named.group(1).equals("\"")) {
            given = given.or(() -> Optional.of(named.group(1).charAt(0)));
            skipped = Math.max(1, skipped);
            sink.warn(origin.place(1) + " is skipped, as it only names the delimiter.");
        }
        Syntax syntax = syntax(given.isPresent() ? given.get() : delimiter(skipped), skipped);
        Layout layout = new Layout(origin, options, true, sink);
        Lines.Progress done = sink instanceof Survey survey && skipped == 0
                ? new CsvParts(path, syntax, layout, survey).read()
                : Lines.Progress.NONE;
        try (Lines lines = new Lines(path, done.bytes(), Long.MAX_VALUE, done.lines(), syntax, origin, options)) {
            lines.skip(skipped);
            for (Line line = lines.next(); line != null; line = lines.next()) {
                layout.add(line);
            }
            layout.end();
            Lines.Progress all = done.then(lines.progress());
            return new Form(
                    syntax.delimiter(),
                    layout.isPlain() && all.isConventional() && syntax.delimiter() < 0x80 && syntax.quote() == '"',
                    all.hasLineBreaks());
        }
    }

    /** The one that gives the most lines the same number of fields. If none divides them, any that the first line lacks. */
    private char delimiter(int skipped) throws SQLException, IOException {
        char best = Syntax.WHOLE_LINES.delimiter();
        long most = 0;
        Line tie = null;
        for (char delimiter : DELIMITERS) {
            List<Line> head = head(syntax(delimiter, skipped), skipped, HEAD_LINES);
            List<Line> alike = alike(head);
            // One by which not even the first line can be read is in that line, and its error is the one to give.
            best = head.isEmpty() && most == 0 ? delimiter : best;
            tie = alike.size() > most ? null : tie;
            if (alike.size() > most) {
                best = delimiter;
                most = alike.size();
            } else if (most > 0 && alike.size() == most && best != '\t') {
                tie = alike.get(0);
            }
        }
        if (tie != null) {
            throw origin.error(
                    tie.number,
                    "its fields could be divided by " + best + " or by another character. Set "
                            + origin.option(Option.DELIMITER, best) + " or to that one.");
        }
        return best;
    }

    /** The largest group of lines with one number of fields, of which the first could be a header. */
    private static List<Line> alike(List<Line> head) {
        List<Line> largest = List.of();
        for (int size : head.stream()
                .mapToInt(Line::size)
                .filter(size -> size > 1)
                .distinct()
                .toArray()) {
            List<Line> group = head.stream()
                    .filter(line -> line.size() == size || line.width() == size)
                    .toList();
            Line first = group.get(0);
            boolean mayBeTable = first.equals(head.get(0))
                    || (group.size() > 1 && new String(first.characters).chars().anyMatch(Character::isLetter));
            largest = mayBeTable && group.size() > largest.size() ? group : largest;
        }
        return largest;
    }

    /** Spaces are part of a value, unless one follows every delimiter of the first lines that have any. */
    private Syntax syntax(char delimiter, int skipped) throws IOException {
        List<Line> divided =
                head(new Syntax(delimiter, Syntax.WHOLE_LINES.quote(), false), skipped, HEAD_LINES).stream()
                        .filter(line -> line.size() > 1)
                        .toList();
        boolean isSpaced = divided.size() > 1
                && divided.stream()
                        .allMatch(line -> line.text(0).startsWith("\"")
                                || line.size() > divided.get(0).size()
                                || line.filled()
                                        .allMatch(cell ->
                                                cell == 0 || line.text(cell).startsWith(" ")))
                && divided.get(0).text(1).startsWith(" ")
                && divided.get(1).text(1).startsWith(" ");
        return new Syntax(
                delimiter,
                options.character(Option.QUOTE)
                        .filter(quote -> quote != delimiter)
                        .orElse('"'),
                isSpaced);
    }

    /** The first lines that are not empty, as far as they can be read in this way. */
    private List<Line> head(Syntax syntax, int skipped, int most) throws IOException {
        List<Line> head = new ArrayList<>();
        try (Lines lines = new Lines(path, syntax, origin, options)) {
            lines.skip(skipped);
            long characters = 0;
            while (head.size() < most && characters < Line.MOST_CHARACTERS / 4) {
                Line line = lines.next();
                if (line == null) {
                    break;
                }
                characters += line.length() + line.size() + 1;
                if (line.width() > 0) {
                    head.add(line);
                }
            }
        } catch (SQLException notThisWay) {
            // If it is the only way, the read itself says what is wrong.
        }
        return head;
    }
}

package io.braid.driver.files;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonPrimitive;
import io.braid.driver.files.FileOptions.Option;
import io.braid.driver.files.Line.Stored;
import io.braid.driver.files.Value.Kind;
import io.braid.driver.spi.ConcurrentChange;
import io.braid.rewriter.federation.model.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a column that has been surveyed is read. Where two notations fit it, only the file's other columns may settle which. */
final class ColumnReading {
    private static final int DOUBLE_DIGITS = 17;

    private final String name;
    private final ColumnSurvey survey;
    private final Origin origin;
    private final Consumer<String> warnings;
    private final FileColumn column;
    // Null for a column that is passed on as it is written.
    private @Nullable Notation notation;

    /** {@code proved} are the notations that other columns must be in. {@code pointIsUsual} unless semicolons divide the fields. */
    ColumnReading(
            String name,
            ColumnSurvey survey,
            Set<Notation> proved,
            boolean pointIsUsual,
            Origin origin,
            Consumer<String> warnings) {
        this.name = name;
        this.survey = survey;
        this.origin = origin;
        this.warnings = warnings;
        this.column = decide(proved, pointIsUsual);
    }

    /** For a column whose values come from elsewhere than its cells. */
    ColumnReading(FileColumn column, ColumnSurvey survey, Origin origin) {
        this.name = column.name();
        this.survey = survey;
        this.origin = origin;
        this.warnings = unused -> {};
        this.column = column;
    }

    /** The notation that a column is in, where another might have been. */
    static Optional<Notation> proved(ColumnSurvey survey) {
        boolean isOnly = survey.fitting.size() == 1 && survey.values > 0 && !survey.hasStoredValue;
        return isOnly ? Optional.of(survey.fitting.iterator().next()) : Optional.empty();
    }

    FileColumn column() {
        return column;
    }

    /** Whether each cell is just the text of its value. */
    boolean isVerbatim() {
        return notation == null
                || (survey.isVerbatim && (notation != Notation.DECIMAL_COMMA || !survey.kinds.contains(Kind.FRACTION)));
    }

    /** A cell as the plain text of its value, or null for NULL. */
    @Nullable
    String text(Line line, int cell) throws SQLException {
        Stored stored = line.stored(cell);
        if (line.start(cell) == line.end(cell) && stored != Stored.TEXT) {
            return null;
        }
        if (notation == null) {
            return survey.hasJson && stored == Stored.TEXT && !column.type().isText()
                    ? new JsonPrimitive(line.text(cell)).toString()
                    : line.text(cell);
        }
        if (isVerbatim() && stored == Stored.UNSAID) {
            return line.text(cell);
        }
        String word = line.word(cell);
        if (word.isEmpty() || Notation.isMissing(word)) {
            return null;
        }
        Value value = survey.read(word, stored, notation);
        if (value == null) {
            throw ConcurrentChange.error(origin.file() + " changed while it was being read");
        }
        return value.text();
    }

    private FileColumn decide(Set<Notation> proved, boolean pointIsUsual) {
        if (survey.isEmpty()) {
            return new FileColumn(name, Type.TEXT, null, null, true);
        }
        if (survey.hasJson && !survey.isText) {
            return new FileColumn(name, Type.JSON);
        }
        if (survey.fitting.isEmpty() || survey.values == 0) {
            boolean looksLikeValue = survey.stray != null
                    && survey.codeLength <= 0
                    && !survey.kinds.contains(Kind.TRUTH)
                    && !survey.kinds.contains(Kind.ADDRESS)
                    && 2 * (survey.values + survey.judgedLikeValues) > survey.values + survey.judged;
            return looksLikeValue
                    ? unordered("most of its values look like numbers or dates, but " + survey.stray
                            + " cannot be read as one with the rest")
                    : text();
        }
        List<Notation> fitting = new ArrayList<>(survey.fitting);
        Notation first = fitting.get(0);
        if (first == Notation.ADDRESS) {
            return text();
        }
        boolean isNumber = Notation.NUMBERS.contains(first);
        if (survey.isAllStoredText && (isNumber || first == Notation.TRUTH)) {
            if (isNumber && survey.codeLength <= 0) {
                return unordered("its numbers are stored as texts");
            }
            return text();
        }
        ColumnSurvey.Example doubtful = first == Notation.PATTERN
                ? null
                : fitting.stream()
                        .skip(1)
                        .map(other -> survey.differences.get(Set.of(first, other)))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        if (doubtful == null) {
            return readAs(first);
        }
        List<Notation> shown = fitting.stream().filter(proved::contains).toList();
        boolean isUsual = isNumber && pointIsUsual && survey.isPlain();
        if (isUsual && !shown.equals(List.of(Notation.DECIMAL_COMMA))) {
            return readAs(Notation.DECIMAL_POINT);
        }
        // What seem to be decimal commas may be lists, such as 1,2. That is too little to make 1.234 a thousand times
        // larger.
        if (shown.size() == 1 && !isUsual) {
            FileColumn inferred = readAs(shown.get(0));
            warnings.accept(about(doubtful + " is read as "
                    + requireNonNull(survey.read(doubtful.text(), Stored.UNSAID, shown.get(0)))
                            .text() + ", in the way of the file's other columns."));
            return inferred;
        }
        FileColumn likely = readAs(first);
        notation = null;
        return likely.unreadable(doubtful.origin()
                .error(
                        doubtful.line(),
                        "in the column " + name + ", "
                                + (isNumber
                                        ? "the mark in " + doubtful.text()
                                                + " could be the decimal one or divide thousands. Set "
                                                + origin.option(Option.DECIMAL_MARK, ".") + " or to a comma."
                                        : "a date such as " + doubtful.text()
                                                + " could have its day or its month first. Set "
                                                + origin.option(Option.DATE_FORMAT, patternOf(doubtful.text()))
                                                + " or to the other order.")));
    }

    private FileColumn readAs(Notation chosen) {
        Set<Kind> kinds = survey.kinds;
        Type type;
        if (Notation.NUMBERS.contains(chosen)) {
            int scale = survey.scale(chosen);
            int digits = survey.wholeDigits + scale;
            if (survey.hasPlus
                    && !survey.hasMinus
                    && scale == 0
                    && !kinds.contains(Kind.FLOAT)
                    && survey.units.stream().allMatch(String::isEmpty)) {
                return text();
            }
            if (survey.units.stream().filter(unit -> !unit.isEmpty()).count() > 1
                    || survey.units.containsAll(List.of("", "%"))) {
                return unordered("its numbers are in different units, "
                        + String.join(" ", survey.units).strip() + (survey.units.contains("") ? " and none" : ""));
            }
            boolean isFloat = kinds.contains(Kind.FLOAT) || (survey.hasStoredValue && digits > Type.MAX_DIGITS);
            if (isFloat ? survey.wholeDigits > DOUBLE_DIGITS : digits > Type.MAX_DIGITS) {
                return unordered("its numbers have too many digits for one type");
            }
            Type exact = scale == 0 && digits <= Type.LONG_DIGITS
                    ? Type.BIGINT
                    : Type.numeric(digits <= Type.LONG_DIGITS ? Type.LONG_DIGITS : Type.MAX_DIGITS, scale);
            type = isFloat ? Type.DOUBLE : exact;
        } else if (kinds.contains(Kind.INSTANT)) {
            if (kinds.contains(Kind.DATE) || kinds.contains(Kind.TIMESTAMP)) {
                return unordered("only some of its times have a time zone");
            }
            type = Type.TIMESTAMPTZ;
        } else {
            type = switch (chosen) {
                case TRUTH -> Type.BOOLEAN;
                case TIME_OF_DAY -> Type.of(Type.Kind.TIME);
                default -> kinds.contains(Kind.TIMESTAMP) ? Type.TIMESTAMP : Type.DATE;
            };
        }
        notation = chosen;
        if (survey.firstMissing != null) {
            warnings.accept(about(survey.missing + (survey.missing == 1 ? " cell is" : " cells are")
                    + " read as NULL, such as " + survey.firstMissing + "."));
        }
        if (survey.firstShortYear != null && type.isTime()) {
            warnings.accept(about("a year of two digits, as in " + survey.firstShortYear + ", is taken to be from "
                    + Dates.FIRST_SHORT_YEAR + " to " + (Dates.FIRST_SHORT_YEAR + 99) + "."));
        }
        return new FileColumn(name, type);
    }

    private FileColumn text() {
        return new FileColumn(name, Type.TEXT);
    }

    private FileColumn unordered(String why) {
        String reason = "The column " + name + " of " + origin.file() + " is a text, as " + why + ".";
        warnings.accept(reason);
        return new FileColumn(
                name,
                Type.TEXT,
                null,
                reason
                        + " It would not sort or add up as it seems to. Cast it, mend the file, or give its dateFormat. Or set "
                        + origin.option(Option.TEXT_COLUMNS, name) + " to have it sorted as text.",
                false);
    }

    private String about(String fact) {
        return "In the column " + name + ", " + fact;
    }

    /** The month-first pattern of a date like this one. */
    private static String patternOf(String date) {
        String mark = date.contains("/") ? "/" : "-";
        return "M" + mark + "d" + mark + (date.matches("\\d+.\\d+.\\d{4}.*") ? "yyyy" : "yy");
    }
}

package io.braid.rewriter.federation.ship;

import io.braid.rewriter.federation.pushdown.CalendarUnit;
import io.braid.rewriter.federation.pushdown.Monotone;
import io.braid.rewriter.sql.syntax.Term;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows the functions by which a statement takes a part of a time. */
final class TimeFunctions {
    // MySQL's formats that print the start of a unit, each with what its text lacks of a whole time.
    private static final Map<String, Format> FORMATS = Map.of(
            "%Y", new Format(CalendarUnit.YEAR, "\\d{4}", "-01-01"),
            "%Y-01-01", new Format(CalendarUnit.YEAR, "\\d{4}-\\d\\d-\\d\\d", ""),
            "%Y-%m", new Format(CalendarUnit.MONTH, "\\d{4}-\\d\\d", "-01"),
            "%Y-%m-01", new Format(CalendarUnit.MONTH, "\\d{4}-\\d\\d-\\d\\d", ""),
            "%Y-%m-%d", new Format(CalendarUnit.DAY, "\\d{4}-\\d\\d-\\d\\d", ""),
            "%Y-%m-%d %H:00:00", new Format(CalendarUnit.HOUR, "\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d", ""));
    private static final Pattern OF_MONTH = Pattern.compile("month|quarter|monthname|last_day");
    private static final Pattern OF_DAY = Pattern.compile(
            "day|dow|doy|isodow|isoyear|week|dayofmonth|dayofweek|dayofyear|dayname|weekday|weekofyear|yearweek|to_days");
    private static final Pattern DATE_FORMAT_OF_DAY = Pattern.compile("([^%]|%[YymcbMdeDjWawUuVvXx])*");
    private static final Pattern TO_CHAR_OF_DAY =
            Pattern.compile("(?i)(FM|IYYY|YYYY|YY|Month|Mon|MM|DDD|DD|Day|Dy|IW|WW|Q|[-/ .,]|\"[QW]\")*");

    private static final Pattern INTERVAL =
            Pattern.compile("(?i)interval +'?(\\d{1,4})'? *(second|minute|hour|day|week)s?'?");

    private TimeFunctions() {}

    /** A text of the {@code shape} sorts among the format's texts as it does among times, once it has the {@code rest}. */
    record Format(CalendarUnit unit, String shape, String rest) {}

    /** One function around an operand. */
    record Applied(Term operand, Monotone.Step step) {}

    /** The outermost function of a term, if that never decreases as its operand grows. */
    static Optional<Applied> monotone(Term term) {
        if (term instanceof Term.Cast cast
                && !cast.isLiteral()
                && cast.type().sizes().isEmpty()) {
            String type = cast.type().words();
            if (type.equals("date")) {
                return Optional.of(new Applied(cast.operand(), new Monotone.Truncation(CalendarUnit.DAY)));
            }
            return type.matches("timestamp(tz| with(out)? time zone)?|datetime")
                    ? Optional.of(new Applied(cast.operand(), new Monotone.ChangeOfZone()))
                    : Optional.empty();
        }
        List<Term> added = term.operandsOf("+", "-");
        if (added.size() == 2) {
            return shifted(added.get(0), added.get(1), term.is("-") ? -1 : 1);
        }
        List<Term> zoned = term.sidesOf("at time zone");
        if (!zoned.isEmpty()) {
            return inZones(zoned.get(0), zoned.subList(1, 2));
        }
        if (!(term instanceof Term.Call call)
                || !call.isPlain()
                || call.arguments().isEmpty()) {
            return Optional.empty();
        }
        List<Term> arguments = call.arguments();
        Term last = arguments.get(arguments.size() - 1);
        return switch (call.function() + "/" + arguments.size()) {
            case "date/1" -> Optional.of(new Applied(last, new Monotone.Truncation(CalendarUnit.DAY)));
            case "date_trunc/2" ->
                CalendarUnit.named(word(arguments.get(0)))
                        .map(unit -> new Applied(last, new Monotone.Truncation(unit)));
            case "timezone/2" -> inZones(last, arguments.subList(0, 1));
            case "convert_tz/3" -> inZones(arguments.get(0), arguments.subList(1, 3));
            case "date_format/2" ->
                format(call).map(format -> new Applied(arguments.get(0), new Monotone.Truncation(format.unit)));
            default ->
                field(call).equals("year") ? Optional.of(new Applied(last, new Monotone.Year())) : Optional.empty();
        };
    }

    /** The format of a term that prints the start of a unit. */
    static Optional<Format> format(Term term) {
        List<Term> arguments = term.argumentsOf("date_format");
        return Optional.ofNullable(arguments.size() == 2 ? arguments.get(1).string() : null)
                .map(FORMATS::get);
    }

    /** The unit within which a function gives the same for all the local times that its operand may be. */
    static Optional<CalendarUnit> unitRead(Term function, Term operand) {
        Monotone.Step step = monotone(function)
                .filter(applied -> applied.operand.equals(operand))
                .map(Applied::step)
                .orElse(null);
        if (step instanceof Monotone.Truncation truncation) {
            return Optional.of(truncation.unit());
        }
        if (!(function instanceof Term.Call call)
                || !call.isPlain()
                || call.arguments().isEmpty()) {
            return Optional.empty();
        }
        List<Term> arguments = call.arguments();
        String field = arguments.get(arguments.size() - 1).equals(operand) ? field(call) : "";
        String format = arguments.size() == 2 && arguments.get(0).equals(operand)
                ? arguments.get(1).string()
                : null;
        boolean printsDay = format != null
                && ((call.function().equals("date_format")
                                && DATE_FORMAT_OF_DAY.matcher(format).matches())
                        || (call.function().equals("to_char")
                                && TO_CHAR_OF_DAY.matcher(format).matches()));
        if (OF_MONTH.matcher(field).matches()) {
            return Optional.of(CalendarUnit.MONTH);
        }
        return printsDay || OF_DAY.matcher(field).matches() ? Optional.of(CalendarUnit.DAY) : CalendarUnit.named(field);
    }

    /** The field that a call may take of its last argument. */
    private static String field(Term.Call call) {
        if (call.arguments().size() == 1) {
            return call.function();
        }
        return call.arguments().size() == 2 && call.function().matches("extract|date_part")
                ? word(call.arguments().get(0))
                : "";
    }

    /** Months and years have no one length. */
    private static Optional<Applied> shifted(Term operand, Term interval, int sign) {
        Matcher parts = INTERVAL.matcher(interval.span().text());
        if (!parts.matches()) {
            return Optional.empty();
        }
        ChronoUnit unit = ChronoUnit.valueOf(parts.group(2).toUpperCase(Locale.ROOT) + "S");
        return Optional.of(new Applied(
                operand,
                new Monotone.Shift(sign
                        * Long.parseLong(parts.group(1))
                        * unit.getDuration().toSeconds())));
    }

    /** Only a named zone, or a plain offset, is sure to be near UTC. */
    private static Optional<Applied> inZones(Term operand, List<Term> zones) {
        return zones.stream().allMatch(zone -> word(zone).matches("[a-z_/]+|[+-](0?\\d|1[0-4])(:\\d\\d)?"))
                ? Optional.of(new Applied(operand, new Monotone.ChangeOfZone()))
                : Optional.empty();
    }

    private static String word(Term term) {
        String text = term instanceof Term.Word ? term.spelling() : term.string();
        return text == null ? "" : text.toLowerCase(Locale.ROOT);
    }
}

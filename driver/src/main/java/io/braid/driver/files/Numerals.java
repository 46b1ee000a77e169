package io.braid.driver.files;

import io.braid.driver.files.Value.Kind;
import java.math.BigDecimal;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers as a spreadsheet shows them. One with a leading zero is a code, and so is {@code 12E34}. */
final class Numerals {
    private static final String MINUS = "-\u2212";
    private static final String SPACES = " '\u2019\u00A0\u202F";
    private static final Pattern CURRENCY =
            Pattern.compile("[A-Z]{1,2}\\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\\.?|z\u0142|K\u010D");
    private static final String CURRENCY_STARTS = "ABCEGHIJKMNRSUkz";
    private static final Pattern EXPONENT = Pattern.compile("[eE][+-]?\\d{1,3}");
    // No country that puts these signs first writes three decimals after a comma.
    private static final Set<String> BEFORE_POINT = Set.of("$", "\u00A3", "\u00A5", "\u20B9");

    private Numerals() {}

    static @Nullable Value read(String cell, char mark) {
        Cursor cursor = new Cursor(cell, 0);
        char sign = cursor.take("+(" + MINUS);
        String unit = currency(cursor);
        if (!unit.isEmpty()) {
            cursor.skipSpaces();
            sign = sign == 0 ? cursor.take("(" + MINUS) : sign;
        }
        // The accounting format shows zero as a dash.
        if (cursor.isAtEnd()) {
            return sign == '-' && !unit.isEmpty() ? new Value(Kind.WHOLE, "0", unit, false) : null;
        }
        String whole = whole(cursor, mark);
        boolean hasMark = whole != null && cursor.peek() == mark;
        cursor.at += hasMark ? 1 : 0;
        String decimals = hasMark ? cursor.digits() : "";
        if (whole == null
                || (hasMark ? decimals.isEmpty() || (whole.isEmpty() && mark == ',') : whole.isEmpty())
                || (mark == ',' && decimals.length() == 3 && whole.length() <= 3 && BEFORE_POINT.contains(unit))) {
            return null;
        }
        String digits = hasMark ? whole + '.' + decimals : whole;
        String exponent =
                (cursor.peek() | ' ') == 'e' && whole.length() == 1 && unit.isEmpty() ? cursor.take(EXPONENT) : "";
        if (unit.isEmpty() && exponent.isEmpty()) {
            unit = cursor.isAtEnd() ? "" : unitAfter(cursor);
        }
        char close = cursor.take(sign == '(' ? ")" : "-");
        if (!cursor.isAtEnd() || (sign == '(' ? close == 0 : sign != 0 && close != 0)) {
            return null;
        }
        String text = (sign != 0 && sign != '+') || close != 0 ? '-' + digits : digits;
        if (!exponent.isEmpty()) {
            return (hasMark || !Character.isDigit(exponent.charAt(1)))
                            && Double.isFinite(Double.parseDouble(text + exponent))
                    ? new Value(Kind.FLOAT, text + exponent)
                    : null;
        }
        return unit.equals("%")
                ? new Value(Kind.FRACTION, new BigDecimal(text).movePointLeft(2).toPlainString(), unit, false)
                : new Value(hasMark ? Kind.FRACTION : Kind.WHOLE, text, unit, false);
    }

    /** The digits before the mark. They may be in groups of three, or as in India of two before the last. Null if they are no number. */
    private static @Nullable String whole(Cursor cursor, char mark) {
        String first = cursor.digits();
        char separator = cursor.peek();
        boolean mayBeGrouped = !first.isEmpty()
                && first.length() <= 3
                && first.charAt(0) != '0'
                && (separator == (mark == '.' ? ',' : '.') || SPACES.indexOf(separator) >= 0);
        if (!mayBeGrouped) {
            return first.length() > 1 && first.charAt(0) == '0' ? null : first;
        }
        StringBuilder whole = new StringBuilder(first);
        int last = 0;
        boolean hasPairs = false;
        while (cursor.peek() == separator) {
            cursor.at++;
            String group = cursor.digits();
            if (group.isEmpty()) {
                cursor.at--;
                break;
            }
            boolean isPair = group.length() == 2 && separator == ',' && first.length() < 3 && last != 3;
            if (!isPair && (group.length() != 3 || (hasPairs && last == 3))) {
                return null;
            }
            hasPairs |= isPair;
            last = group.length();
            whole.append(group);
        }
        return last == 2 ? null : whole.toString();
    }

    private static String unitAfter(Cursor cursor) {
        int end = cursor.at;
        cursor.skipSpaces();
        String unit = cursor.take("%") != 0 ? "%" : currency(cursor);
        cursor.at = unit.isEmpty() ? end : cursor.at;
        return unit;
    }

    private static String currency(Cursor cursor) {
        int start = cursor.at;
        cursor.skipSpaces();
        if (Character.getType(cursor.peek()) == Character.CURRENCY_SYMBOL) {
            return cursor.since(cursor.at++);
        }
        String name = CURRENCY_STARTS.indexOf(cursor.peek()) >= 0 ? cursor.take(CURRENCY) : "";
        cursor.at = name.isEmpty() ? start : cursor.at;
        return name;
    }
}

package io.braid.driver.files;

import io.braid.driver.files.Value.Kind;
import io.braid.rewriter.federation.model.Times;
import java.time.Month;
import java.time.Year;

/** Knows a plain number or an ISO time where it lies. Most cells of a large file are such, and must cost no string and no regex. */
final class PlainValues {

    private PlainValues() {}

    /** {@link Kind#OTHER} for anything else, and for some rarer forms of those. */
    static Kind kind(char[] text, int from, int to) {
        int start = from < to && text[from] == '-' ? from + 1 : from;
        int point = endOfDigits(text, start, to);
        if (point - from == 4 && start == from && to - from >= Times.DATE_LENGTH && text[point] == '-') {
            return time(text, from, to);
        }
        if (point == start || (text[start] == '0' && point > start + 1)) {
            return Kind.OTHER;
        }
        if (point == to) {
            return Kind.WHOLE;
        }
        return text[point] == '.' && point + 1 < to && endOfDigits(text, point + 1, to) == to
                ? Kind.FRACTION
                : Kind.OTHER;
    }

    static int endOfDigits(char[] text, int from, int to) {
        int end = from;
        while (end < to && text[end] >= '0' && text[end] <= '9') {
            end++;
        }
        return end;
    }

    private static Kind time(char[] text, int from, int to) {
        int year = 100 * pair(text, from) + pair(text, from + 2);
        int month = pair(text, from + 5);
        int day = pair(text, from + 8);
        if (text[from + 7] != '-'
                || year < 1
                || month < 1
                || month > 12
                || day < 1
                || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
            return Kind.OTHER;
        }
        if (to - from == Times.DATE_LENGTH) {
            return Kind.DATE;
        }
        int clock = from + Times.DATE_LENGTH + 1;
        if (to - from < Times.SECONDS_LENGTH
                || (text[clock - 1] != ' ' && text[clock - 1] != 'T')
                || text[clock + 2] != ':'
                || text[clock + 5] != ':'
                || pair(text, clock) > 23
                || pair(text, clock + 3) > 59
                || pair(text, clock + 6) > 59) {
            return Kind.OTHER;
        }
        int second = from + Times.SECONDS_LENGTH;
        int end = second < to && text[second] == '.' ? endOfDigits(text, second + 1, to) : second;
        if (end == second + 1 || end > second + 1 + Dates.MOST_DECIMALS) {
            return Kind.OTHER;
        }
        if (end == to) {
            return Kind.TIMESTAMP;
        }
        boolean hasOffset = (text[end] == '+' || text[end] == '-')
                && to >= end + 3
                && pair(text, end + 1) <= 14
                && (to == end + 3 || (to == end + 6 && text[end + 3] == ':' && pair(text, end + 4) <= 59));
        return hasOffset || (text[end] == 'Z' && end + 1 == to) ? Kind.INSTANT : Kind.OTHER;
    }

    /** Two digits as a number; more than 99 if they are none. */
    private static int pair(char[] text, int at) {
        char tens = (char) (text[at] - '0');
        char ones = (char) (text[at + 1] - '0');
        return tens < 10 && ones < 10 ? 10 * tens + ones : 100;
    }
}

package io.braid.driver.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in a cell. A large file has many millions of numbers and dates, for which regexes would take ten times as long. */
final class Cursor {
    private final String text;
    int at;

    Cursor(String text, int at) {
        this.text = text;
        this.at = at;
    }

    boolean isAtEnd() {
        return at == text.length();
    }

    /** The next character, or a zero at the end. */
    char peek() {
        return at < text.length() ? text.charAt(at) : 0;
    }

    boolean isAtDigit() {
        return peek() >= '0' && peek() <= '9';
    }

    /** Passes the next character if it is one of these, and returns it; otherwise a zero. */
    char take(String choices) {
        return !isAtEnd() && choices.indexOf(peek()) >= 0 ? text.charAt(at++) : 0;
    }

    /** Passes what a pattern matches here, and returns it; otherwise the empty text. */
    String take(Pattern pattern) {
        Matcher match = pattern.matcher(text).region(at, text.length());
        int start = at;
        at = match.lookingAt() ? match.end() : at;
        return since(start);
    }

    void skipSpaces() {
        while (peek() == ' ' || peek() == '\u00A0' || peek() == '\u202F') {
            at++;
        }
    }

    String digits() {
        int start = at;
        while (isAtDigit()) {
            at++;
        }
        return since(start);
    }

    String since(int start) {
        return text.substring(start, at);
    }
}

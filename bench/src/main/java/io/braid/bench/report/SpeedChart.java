package io.braid.bench.report;

import io.braid.bench.measure.Measurements;
import io.braid.bench.measure.Times;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Horizontal bars of speed, in groups. A group's first contender is its baseline, and its last is highlighted. */
public final class SpeedChart {
    private static final int WIDTH = 760;
    private static final int MARGIN = 16;
    private static final int AXIS = 170;
    private static final int LONGEST_BAR = 460;
    private static final int LINE = 22;

    private final String title;
    private final Map<String, List<Measurements>> groups = new LinkedHashMap<>();

    public SpeedChart(String title) {
        this.title = title;
    }

    public void add(String heading, List<Measurements> contenders) {
        groups.put(heading, contenders);
    }

    public String svg() {
        double fastest = groups.values().stream()
                .flatMapToDouble(group -> group.stream().mapToDouble(laps -> speed(laps, group)))
                .max()
                .orElse(1);
        int y = MARGIN + LINE / 2;
        StringBuilder body = new StringBuilder(text(MARGIN, y, "font-size='16' font-weight='bold'", title));
        for (Map.Entry<String, List<Measurements>> entry : groups.entrySet()) {
            List<Measurements> group = entry.getValue();
            y += LINE * 3 / 2;
            body.append(text(MARGIN, y, "font-weight='bold'", entry.getKey()));
            for (int i = 0; i < group.size(); i++) {
                y += LINE;
                String colour = i == group.size() - 1 ? "#0969da" : "#afb8c1";
                body.append(bar(y, group.get(i), speed(group.get(i), group), fastest, colour));
            }
        }
        return String.format(Locale.ROOT, """
                <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """, WIDTH, y + MARGIN, body);
    }

    private static String bar(int y, Measurements laps, double speed, double fastest, String colour) {
        int length = (int) Math.round(speed / fastest * LONGEST_BAR);
        String label = String.format(Locale.ROOT, "%.2f× (%s)", speed, Times.format(laps.median()));
        return text(AXIS - 8, y, "text-anchor='end'", laps.name())
                + "<rect x='" + AXIS + "' y='" + (y - 13) + "' width='" + length + "' height='17' fill='" + colour
                + "'/>\n"
                + text(AXIS + length + 6, y, "fill='#57606a'", label);
    }

    private static String text(int x, int y, String attributes, String content) {
        return "<text x='" + x + "' y='" + y + "' " + attributes + ">" + content + "</text>\n";
    }

    private static double speed(Measurements laps, List<Measurements> group) {
        Duration baseline = group.get(0).median();
        return Times.ratio(baseline, laps.median());
    }
}

package io.braid.it.dialect;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** As much of Snowflake's HTTP protocol as its real driver needs for one chunked result, on a loopback port. */
final class MockSnowflake implements AutoCloseable {
    static final int CHUNKS = 12;
    static final int ROWS_PER_CHUNK = 50;
    static final int CHUNK_BYTES = 1 << 20;

    private static final JsonMapper JSON = new JsonMapper();

    final List<String> queries = new CopyOnWriteArrayList<>();
    final Set<Integer> fetched = ConcurrentHashMap.newKeySet();

    private final HttpServer server;

    MockSnowflake() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> reply(exchange, Map.of()));
        server.createContext("/session/v1/login-request", exchange -> reply(exchange, login()));
        server.createContext("/queries/v1/query-request", this::query);
        server.createContext("/chunk/", this::chunk);
        server.start();
    }

    /** Platform detection is off, as it would probe the clouds' metadata addresses. */
    String url() {
        return "jdbc:snowflake://" + address() + "/?ssl=off&account=mock&user=mock&password=mock&gzipDisabled=true"
                + "&disablePlatformDetection=true&disableOCSPChecks=true";
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private static Map<String, Object> login() {
        return Map.of(
                "token",
                "t",
                "masterToken",
                "m",
                "sessionId",
                1,
                "serverVersion",
                "9.0.0",
                "parameters",
                parameters(),
                "sessionInfo",
                Map.of("databaseName", "DB", "schemaName", "PUBLIC", "roleName", "R"));
    }

    private static List<Map<String, Object>> parameters() {
        return Map.<String, Object>of(
                        "AUTOCOMMIT",
                        true,
                        "CLIENT_PREFETCH_THREADS",
                        1,
                        "CLIENT_RESULT_CHUNK_SIZE",
                        48,
                        "CLIENT_TELEMETRY_ENABLED",
                        false,
                        "TIMEZONE",
                        "America/New_York",
                        "DATE_OUTPUT_FORMAT",
                        "DD.MM.YYYY",
                        "TIME_OUTPUT_FORMAT",
                        "HH24:MI:SS",
                        "TIMESTAMP_OUTPUT_FORMAT",
                        "YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM")
                .entrySet()
                .stream()
                .map(entry -> Map.of("name", entry.getKey(), "value", entry.getValue()))
                .toList();
    }

    private void query(HttpExchange exchange) throws IOException {
        queries.add(JSON.readTree(exchange.getRequestBody()).path("sqlText").asText());
        List<Map<String, Object>> chunks = IntStream.range(1, CHUNKS)
                .mapToObj(i -> Map.<String, Object>of(
                        "url", "http://" + address() + "/chunk/" + i,
                        "rowCount", ROWS_PER_CHUNK,
                        "uncompressedSize", CHUNK_BYTES,
                        "compressedSize", CHUNK_BYTES))
                .toList();
        reply(
                exchange,
                Map.of(
                        "queryId",
                        UUID.randomUUID().toString(),
                        "version",
                        1,
                        "statementTypeId",
                        0x1000,
                        "queryResultFormat",
                        "json",
                        "parameters",
                        parameters(),
                        "rowtype",
                        List.of(
                                column("ID", "fixed", 0),
                                column("NAME", "text", 0),
                                column("AMOUNT", "fixed", 2),
                                column("BORN", "date", 0),
                                column("LOCAL", "timestamp_ntz", 9),
                                column("SEEN", "timestamp_ltz", 9),
                                column("ZONED", "timestamp_tz", 9)),
                        "rowset",
                        rows(0),
                        "total",
                        CHUNKS * ROWS_PER_CHUNK,
                        "chunks",
                        chunks));
    }

    private void chunk(HttpExchange exchange) throws IOException {
        int chunk = Integer.parseInt(exchange.getRequestURI().getPath().substring("/chunk/".length()));
        fetched.add(chunk);
        String list = JSON.writeValueAsString(rows(chunk));
        // A chunk is a list without its brackets.
        send(exchange, list.substring(1, list.length() - 1));
    }

    private static Map<String, Object> column(String name, String type, int scale) {
        return Map.of("name", name, "type", type, "precision", 18, "scale", scale, "length", 20, "nullable", true);
    }

    private static List<List<String>> rows(int chunk) {
        return IntStream.range(chunk * ROWS_PER_CHUNK, (chunk + 1) * ROWS_PER_CHUNK)
                .mapToObj(i -> {
                    String instant = (1_700_000_000L + i * 50_000L) + ".123456789";
                    return Arrays.asList(
                            "" + i,
                            i % 7 == 0 ? null : "name " + i,
                            i + ".25",
                            "" + i,
                            instant,
                            instant,
                            instant + " 1500");
                })
                .toList();
    }

    private static void reply(HttpExchange exchange, Map<String, Object> data) throws IOException {
        send(exchange, JSON.writeValueAsString(Map.of("success", true, "data", data)));
    }

    private static void send(HttpExchange exchange, String body) throws IOException {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        try (exchange) {
            exchange.sendResponseHeaders(200, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}

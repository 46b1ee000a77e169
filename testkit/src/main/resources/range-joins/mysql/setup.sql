-- MySQL and MariaDB. These build on `hits` and `geo`, and scale with them.
CREATE TABLE visits AS SELECT id, INET_NTOA(ip) AS addr, ts FROM hits;
CREATE TABLE zones AS SELECT INET6_ATON(INET_NTOA(ipstart)) AS first_ip, INET6_ATON(INET_NTOA(ipend)) AS last_ip, country FROM geo;
CREATE TABLE rates AS SELECT ts + INTERVAL 3 SECOND AS since, id DIV 30 % 3 AS currency, 1 + id % 97 / 1000.0 AS rate FROM hits WHERE id % 30 = 0;
CREATE TABLE shifts AS SELECT ROW_NUMBER() OVER w AS id, since AS t0, LEAD(since) OVER w AS t1 FROM rates WINDOW w AS (ORDER BY since);
CREATE TABLE subscriptions AS
  SELECT id, d AS started, CASE WHEN id % 2000 > 0 THEN d + INTERVAL (id DIV 10 % 45) DAY END AS ended
  FROM (SELECT id, DATE '2015-01-01' + INTERVAL (id DIV 10 * 7919 % 3650) DAY AS d FROM hits WHERE id % 10 = 0) starts;
CREATE TABLE days AS SELECT DATE '2015-01-01' + INTERVAL (id - 1) DAY AS d FROM hits WHERE id <= 3653;
CREATE TABLE bins AS SELECT LPAD(ipstart, 10, '0') AS lo, LPAD(ipend, 10, '0') AS hi, country FROM geo;
CREATE TABLE cards AS SELECT id, LPAD(ip, 10, '0') AS pan FROM hits;
CREATE TABLE prefixes AS SELECT LEFT(ipstart, 6 + ipend % 2) AS prefix, MIN(country) AS country FROM geo GROUP BY 1;
CREATE TABLE calls AS SELECT id, CAST(ip AS CHAR) AS dialled, '00000000-0000-0000-0000-000000000001' AS uuid, ip FROM hits;
CREATE VIEW located AS SELECT h.*, g.country FROM hits h LEFT JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend;
CREATE VIEW daily AS SELECT DATE(ts) AS day, country, SUM(amount) AS amount FROM located GROUP BY 1, 2;
CREATE FUNCTION ip_number(address VARCHAR(15)) RETURNS BIGINT DETERMINISTIC RETURN INET_ATON(address);
CREATE TABLE indexed AS SELECT id, ts, bytes FROM hits;
CREATE INDEX indexed_ts ON indexed (ts);
CREATE TABLE incidents AS SELECT id, ts AS t0, ts + INTERVAL 1 MINUTE AS t1 FROM hits WHERE id % 3000 = 0;
CREATE TABLE contracts AS
  SELECT id, id DIV 10 % 3000 AS account, ts - INTERVAL 100 DAY AS t0, ts + INTERVAL 100 DAY AS t1 FROM hits WHERE id % 10 = 0;
CREATE TABLE `usage` AS SELECT id, id DIV 6 % 3000 AS account, ts FROM hits WHERE id % 6 = 0;
CREATE TABLE subnets AS
  SELECT ipstart - ipstart % (1 << free) AS base, 4294967296 - (1 << free) AS mask, free, country
  FROM (SELECT ipstart, country, LEAST(30, CAST(FLOOR(LOG2(ipend - ipstart + 1)) AS SIGNED)) AS free FROM geo) sized;
CREATE TABLE flows AS SELECT id, ip AS src, ip * 7 % 4294967296 AS dst FROM hits WHERE id % 2 = 0;

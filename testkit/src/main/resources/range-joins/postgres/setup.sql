-- PostgreSQL. These build on `hits` and `geo`, and scale with them.
CREATE TABLE blocks AS
  SELECT set_masklen('0.0.0.0'::inet + ipstart, 32 - floor(log(2, (ipend - ipstart + 1)::numeric))::int)::cidr AS network, country FROM geo;
CREATE TABLE visits AS SELECT id, '0.0.0.0'::inet + ip AS addr, ts FROM hits;
CREATE TABLE spans AS SELECT int8range(ipstart, ipend, '[]') AS span, country FROM geo;
CREATE TABLE rates AS SELECT ts + interval '3 s' AS since, (id / 30 % 3)::int AS currency, 1 + id % 97 / 1000.0 AS rate FROM hits WHERE id % 30 = 0;
CREATE TABLE shifts AS SELECT row_number() OVER w AS id, since AS t0, lead(since) OVER w AS t1 FROM rates WINDOW w AS (ORDER BY since);
CREATE TABLE subscriptions AS
  SELECT id, d AS started, CASE WHEN id % 2000 > 0 THEN d + (id / 10 % 45)::int END AS ended
  FROM hits, LATERAL (SELECT date '2015-01-01' + (id / 10 * 7919 % 3650)::int AS d) day WHERE id % 10 = 0;
CREATE TABLE bins AS SELECT lpad(ipstart::text, 10, '0') AS lo, lpad(ipend::text, 10, '0') AS hi, country FROM geo;
CREATE TABLE cards AS SELECT id, lpad(ip::text, 10, '0') AS pan FROM hits;
CREATE TABLE prefixes AS SELECT left(ipstart::text, 6 + (ipend % 2)::int) AS prefix, min(country) AS country FROM geo GROUP BY 1;
CREATE TABLE calls AS SELECT id, ip::text AS dialled, '00000000-0000-0000-0000-000000000001'::uuid AS tenant, ip FROM hits;
CREATE VIEW located AS SELECT h.*, g.country FROM hits h LEFT JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend;
CREATE VIEW daily AS SELECT ts::date AS day, country, sum(amount) AS amount FROM located GROUP BY 1, 2;
CREATE FUNCTION ip_number(inet) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT $1 - '0.0.0.0'::inet $$;
CREATE TABLE indexed AS SELECT id, ts, bytes FROM hits;
CREATE INDEX ON indexed (ts);
CREATE TABLE incidents AS SELECT id, ts AS t0, ts + interval '1 minute' AS t1 FROM hits WHERE id % 3000 = 0;
CREATE TABLE contracts AS
  SELECT id, id / 10 % 3000 AS account, ts - interval '100 days' AS t0, ts + interval '100 days' AS t1 FROM hits WHERE id % 10 = 0;
CREATE TABLE usage AS SELECT id, id / 6 % 3000 AS account, ts FROM hits WHERE id % 6 = 0;
CREATE TABLE subnets AS
  SELECT ipstart - ipstart % (1 << free) AS base, 4294967296 - (1 << free) AS mask, free, country
  FROM (SELECT ipstart, country, least(30, floor(log(2, (ipend - ipstart + 1)::numeric))::int) AS free FROM geo) sized;
CREATE TABLE flows AS SELECT id, ip AS src, ip * 7 % 4294967296 AS dst FROM hits WHERE id % 2 = 0;

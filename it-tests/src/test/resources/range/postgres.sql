-- Constants of a view under the settings that print and read them
CREATE VIEW floats AS SELECT h.id, h.ip * '0.1234567890123456789'::float8 > '0.123456789012345'::float8 AS over, '0.123456789012345678'::float8::numeric(30, 20) AS x $JOIN
CREATE VIEW shapes AS SELECT h.id, ('(0.12345678901234567,1)'::point)[0] = 0.12345678901234567 AS same $JOIN
CREATE VIEW arrays AS SELECT h.id, ('{a,NULL}'::text[])[2] IS NULL AS none $JOIN
CREATE VIEW markup AS SELECT h.id, 'plain'::xml::text AS x $JOIN
CREATE VIEW slashes AS SELECT h.id, 'a\b' AS t, '\x00ff'::bytea AS b $JOIN
CREATE VIEW plain AS SELECT h.id, g.c = NULL AS unknown, interval '-1 month +2 days -3 hours' AS i, interval '-1 day -2 hours' AS j, date '2025-03-04' AS d, timestamptz '1880-03-04 05:06+07' AS t, CASE g.w WHEN NULL THEN 1 END AS k, sum(g.w) OVER () AS s $JOIN
SELECT * FROM floats, shapes, arrays, markup, slashes --> Views written out
SET extra_float_digits = -3
SELECT * FROM floats --> could change its constants
SELECT * FROM shapes --> could change its constants
SELECT * FROM plain --> Views written out
SET extra_float_digits = 1
SET array_nulls = off
SELECT * FROM arrays --> could change its constants
SET array_nulls = on
SET xmloption = document
SELECT * FROM markup --> could change its constants
SET bytea_output = escape
SELECT * FROM slashes --> Views written out
SET standard_conforming_strings = off
SELECT * FROM slashes --> could change its constants
SET transform_null_equals = on
SET IntervalStyle = sql_standard
SET DateStyle = 'ISO, DMY'
SET TIME ZONE 'Asia/Kolkata'
SELECT * FROM plain --> Views written out
SET IntervalStyle = postgres_verbose
SET quote_all_identifiers = on
SELECT * FROM plain --> Views written out
SET search_path = pg_catalog
SELECT * FROM public.plain --> Views written out

-- Comparisons that a view's text leaves to the search path
CREATE SCHEMA ext
CREATE EXTENSION citext SCHEMA ext
CREATE TABLE lands (c ext.citext, d ext.citext, since int)
INSERT INTO lands VALUES ('A', 'a', 0), ('a', 'B', 10), ('b', 'b', 20)
CREATE VIEW made_without AS SELECT h.id, l.since $JOIN, lands l JOIN lands m USING (c)
SET search_path = public, ext
CREATE VIEW by_nullif AS SELECT h.id, nullif(l.c, l.d)::text $JOIN, lands l
CREATE VIEW by_distinct AS SELECT h.id, l.c IS DISTINCT FROM l.d AS x $JOIN, lands l
CREATE VIEW by_row AS SELECT h.id, (l.since, l.c) < (l.since, l.d) AS x $JOIN, lands l
CREATE VIEW by_in AS SELECT h.id, (l.since, l.c) IN (SELECT since, d FROM lands) AS x $JOIN, lands l
CREATE VIEW spelled_out AS SELECT h.id, l.c = l.d AS x, l.c IN ('a', 'B') AS y, greatest(l.c, 'B')::text $JOIN, lands l
CREATE VIEW of_numbers AS SELECT h.id, nullif(g.w, 3), CASE g.c WHEN 'a' THEN 1 END AS k $JOIN JOIN hits i USING (id)
SELECT * FROM made_without --> which operator
SET search_path = public
SELECT * FROM by_nullif --> which operator
SELECT * FROM by_distinct --> which operator
SELECT * FROM by_row --> which operator
SELECT * FROM by_in --> which operator
SELECT * FROM spelled_out --> Views written out
SELECT * FROM of_numbers --> Views written out
SELECT p.c::text, (SELECT l.since FROM lands l WHERE l.c = p.c AND l.since <= p.since + 15 ORDER BY l.since DESC LIMIT 1) FROM lands p --> Rewrite
SELECT h.id, (SELECT max(l.d) FROM lands l WHERE l.since <= h.ip) FROM hits h --> sorts as it compares

-- A whole row of a view
CREATE VIEW v AS SELECT h.id, g.c $JOIN
CREATE VIEW c AS SELECT h.id, g.c $JOIN
CREATE VIEW typed AS SELECT pg_typeof(v.*)::text AS t FROM v
CREATE FUNCTION kind(v) RETURNS text LANGUAGE sql IMMUTABLE AS 'SELECT ''view'''
SELECT x FROM v x --> whole row
SELECT pg_typeof(public.v.*) FROM public.v --> whole row
SELECT array_agg(v ORDER BY id) FROM v --> whole row
SELECT (SELECT pg_typeof(v)) FROM v --> whole row
SELECT * FROM typed --> whole row
SELECT v.kind FROM v --> whole row
UPDATE hits SET ip = ip FROM v WHERE v.id = hits.id RETURNING pg_typeof(v) --> whole row
SELECT v.*, v.id AS v FROM v --> Views written out
SELECT c, count(*) FROM c GROUP BY c --> Views written out
SELECT id FROM v WHERE id IN (SELECT id FROM v) --> Views written out

-- Row-level security wherever a view names the table
CREATE TABLE lands (c text)
INSERT INTO lands VALUES ('a'), ('b'), ('c')
ALTER TABLE lands ENABLE ROW LEVEL SECURITY
CREATE POLICY few ON lands USING (c = 'a')
CREATE VIEW nested AS SELECT h.id, (SELECT count(*) FROM ONLY lands) AS n $JOIN
CREATE VIEW aliased AS SELECT h.id, j.c $JOIN, (ONLY lands l CROSS JOIN (SELECT 1) o) j
CREATE VIEW listed AS SELECT h.id $JOIN WHERE g.c IN (TABLE lands)
CREATE VIEW sampled AS SELECT h.id, l.c $JOIN, lands l TABLESAMPLE system (100)
CREATE VIEW parent AS SELECT h.id, g.c FROM ONLY hits h JOIN ONLY geo g ON h.ip BETWEEN g.lo AND g.hi
GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC
SET ROLE pg_monitor
SELECT * FROM nested --> row-level security
SELECT * FROM aliased --> row-level security
SELECT * FROM listed --> row-level security
SELECT * FROM sampled --> row-level security
WITH geo AS (SELECT 0 AS lo, 99 AS hi, 'z' AS c) SELECT * FROM parent --> Views written out

-- No write returns the added key
ANALYZE hits
CREATE TABLE kept (id int, ip int, lo int, hi int, c text, w int, spare int)
SET default_transaction_isolation = 'repeatable read'
WITH u AS (UPDATE hits h SET ip = ip FROM geo g WHERE h.ip BETWEEN g.lo AND g.hi RETURNING *) INSERT INTO kept SELECT * FROM u
WITH u AS (UPDATE hits h SET ip = ip FROM geo g WHERE h.ip BETWEEN g.lo AND g.hi RETURNING 1, *) SELECT * FROM u --> Rewrite
WITH u AS (UPDATE hits h SET ip = ip FROM (SELECT * FROM geo) g WHERE h.ip BETWEEN g.lo AND g.hi RETURNING *) SELECT * FROM u --> would show the added key
WITH u AS (UPDATE hits h SET ip = ip FROM (SELECT * FROM geo) g WHERE h.ip BETWEEN g.lo AND g.hi RETURNING g.*, id * 2) SELECT * FROM u --> Rewrite
WITH u AS (UPDATE geo g SET w = w FROM hits h WHERE h.ip BETWEEN g.lo AND g.hi RETURNING *) SELECT * FROM u --> Rewrite
DELETE FROM hits h USING geo g WHERE h.ip BETWEEN g.lo AND g.hi RETURNING * --> Rewrite
SELECT * FROM kept

-- A foreign table has no positions
CREATE EXTENSION file_fdw
CREATE SERVER files FOREIGN DATA WRAPPER file_fdw
CREATE FOREIGN TABLE far (lo int, hi int) SERVER files OPTIONS (program 'echo 0,9; echo 10,19', format 'csv')
CREATE TABLE parted (lo int, hi int) PARTITION BY RANGE (lo)
CREATE TABLE near PARTITION OF parted FOR VALUES FROM (20) TO (99)
CREATE FOREIGN TABLE far_part PARTITION OF parted FOR VALUES FROM (0) TO (20) SERVER files OPTIONS (program 'echo 0,9; echo 10,19', format 'csv')
INSERT INTO near VALUES (20, 29)
SELECT h.id, (SELECT count(*) FROM far f WHERE h.ip BETWEEN f.lo AND f.hi) FROM hits h --> only over a stored table
SELECT h.id, (SELECT count(*) FROM parted f WHERE h.ip BETWEEN f.lo AND f.hi) FROM hits h --> only over a stored table
SELECT h.id, (SELECT f.hi FROM far f WHERE f.lo <= h.ip ORDER BY f.lo DESC LIMIT 1) FROM hits h --> Rewrite
SELECT count(*) FROM hits h JOIN far f ON h.ip BETWEEN f.lo AND f.hi --> Rewrite
DELETE FROM hits h USING far f WHERE h.ip BETWEEN f.lo AND f.hi --> another transaction

-- Names that are no plain columns in a lookup
CREATE TABLE rates (rate int, since int, "between" int, a_name_that_is_longer_than_the_sixty_three_bytes_that_the_server_keeps int, "é" int)
INSERT INTO rates VALUES (1, 0, 1, 1, 1), (2, 10, 0, 0, 0), (3, 20, 1, 1, 1)
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND between = 1 ORDER BY since DESC LIMIT 1) FROM hits h --> Rewrite
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND ctid <> '(0,2)' ORDER BY since DESC LIMIT 1) FROM hits h --> leaves out
SELECT h.id, max(since) FROM hits h JOIN rates ON since <= ip AND rates.ctid <> '(0,2)' GROUP BY h.id --> leaves out
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND a_name_that_is_longer_than_the_sixty_three_bytes_that_the_server_keeps = 1 ORDER BY since DESC LIMIT 1) FROM hits h --> not known to be a column
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND U&"\00e9" = 1 ORDER BY since DESC LIMIT 1) FROM hits h --> not known to be a column
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND rate < extract(doy FROM now() AT TIME ZONE 'UTC')::double precision + 9 AND rate::text COLLATE "C" IS DISTINCT FROM '2' ORDER BY since DESC LIMIT 1) FROM hits h --> Rewrite

-- Awkward tables
CREATE TABLE "user" AS SELECT * FROM hits
CREATE TABLE "order" AS SELECT * FROM geo
CREATE TABLE child () INHERITS ("order")
INSERT INTO child VALUES (30, 49, 'd', 1)
CREATE TABLE bare ()
INSERT INTO bare DEFAULT VALUES
CREATE VIEW "table" AS SELECT "user".id, "order".c FROM "user" JOIN ONLY "order" ON ip BETWEEN lo AND hi, bare
CREATE VIEW nothing AS SELECT $JOIN
SELECT count(*) FROM "user" JOIN "order" ON "user".ip BETWEEN "order".lo AND "order".hi --> Rewrite
SELECT id, c FROM public.user JOIN public.order ON ip BETWEEN lo AND hi --> RangeJoin|Rewrite
SELECT * FROM public.user JOIN public.order ON public.user.ip BETWEEN public.order.lo AND public.order.hi ORDER BY 1
SELECT id, (SELECT c FROM public.order WHERE lo <= ip ORDER BY lo DESC LIMIT 1) FROM public.user
SELECT id, c FROM ONLY "user" JOIN ONLY "order" ON ip BETWEEN lo AND hi --> RangeJoin|Rewrite
SELECT * FROM ONLY ("user") u JOIN ONLY public."order" o ON ip BETWEEN lo AND hi --> RangeJoin|Rewrite
SELECT id, (SELECT c FROM ONLY "order" WHERE lo <= ip ORDER BY lo DESC LIMIT 1) FROM hits --> Rewrite
SELECT id, c FROM hits JOIN "order" * ON ip BETWEEN lo AND hi --> RangeJoin|Rewrite
SELECT count(*) FROM hits h TABLESAMPLE bernoulli (60) REPEATABLE (1) JOIN geo g TABLESAMPLE bernoulli (70) REPEATABLE (2) ON ip BETWEEN lo AND hi --> Rewrite
SELECT id, c FROM hits TABLESAMPLE system (100) JOIN ONLY geo TABLESAMPLE system (100) ON ip BETWEEN lo AND hi
SELECT * $JOIN, bare --> Rewrite
SELECT count(*) FROM (TABLE hits) h JOIN (TABLE ONLY "order") g ON ip BETWEEN lo AND hi
SELECT * FROM "table" --> Views written out
SELECT * FROM public.table
SELECT * FROM ONLY "table"
SELECT count(*) FROM nothing
SELECT $JOIN
TABLE "table"
TABLE ONLY "order"
SELECT * FROM bare
SELECT * FROM bare WITH ('numPartitions' 2)
SELECT * FROM "user" WITH ('numPartitions' 2, 'partitionColumn' 'id') --> Partitions: 2
SELECT * FROM public.user WITH ('numPartitions' 2, 'partitionColumn' 'id')
SELECT * FROM public.order WITH ('numPartitions' 2)
SELECT * FROM public.order WITH ('numPartitions' 2, 'partitionColumn' 'lo') --> Partitions: 2
SELECT * FROM public.order
SELECT * FROM ONLY "order"
SELECT * FROM ONLY "order" WITH ('numPartitions' 2)
SELECT * FROM "order" TABLESAMPLE system (100) WITH ('numPartitions' 2)
TABLE "order" WITH ('numPartitions' 2)

-- Reports of a shop
CREATE DOMAIN price AS numeric(8, 2)
CREATE TABLE sales (id serial PRIMARY KEY, sold timestamptz, amount price, note text COLLATE "en-x-icu", tags text[], meta jsonb)
INSERT INTO sales (sold, amount, note, tags, meta) VALUES ('2025-01-05 10:00+00', 5, 'b', '{a,b,c}', '{"a": 1}'), ('2025-02-05 10:00+00', 15.5, 'B', '{}', '{}'), ('2025-03-05 10:00+00', 25, 'a', NULL, NULL)
CREATE TABLE promos (name text, during tstzrange, off real)
INSERT INTO promos VALUES ('winter', '[2025-01-01,2025-03-01)', 0.1), ('always', '(,)', 0.01)
CREATE VIEW promoted (sale, promo, net) AS SELECT s.id, p.name, amount * (1 - off) FROM sales s JOIN promos p ON p.during @> s.sold
CREATE VIEW cubed AS SELECT c, date_trunc('month', sold AT TIME ZONE 'Asia/Tokyo') AS month, grouping(c), sum(amount) FILTER (WHERE note SIMILAR TO '(a|b)%') FROM sales JOIN geo ON amount BETWEEN lo AND hi GROUP BY CUBE (1, 2)
CREATE VIEW ranked AS SELECT id, note, tags[1:2], meta ->> 'a' AS a, make_interval(days => w), rank() OVER (ORDER BY note ROWS CURRENT ROW), trim(leading 'a' FROM c), -1 ^ 2 AS s, 'sales'::regclass AS t FROM sales JOIN geo ON amount BETWEEN lo AND hi ORDER BY note LIMIT 2
CREATE VIEW flagged AS SELECT id, meta ? 'a' AS has FROM sales JOIN geo ON amount BETWEEN lo AND hi
CREATE RECURSIVE VIEW steps (n, c) AS SELECT id, c $JOIN UNION ALL SELECT n + 2, c FROM steps WHERE n < 4
CREATE VIEW whole AS SELECT h, g, to_jsonb(g) AS j $JOIN
CREATE VIEW unnested AS SELECT id, c, t.* FROM sales JOIN geo ON amount BETWEEN lo AND hi, unnest(tags) WITH ORDINALITY t
CREATE VIEW starred AS SELECT * FROM sales NATURAL JOIN hits JOIN geo ON ip BETWEEN lo AND hi
ALTER TABLE sales ADD ip int, ADD lo int
ALTER TABLE geo RENAME c TO country
SELECT * FROM promoted --> Views written out
SELECT * FROM promoted p (a, b)
SELECT * FROM cubed --> Views written out
SELECT *, note < 'B' FROM ranked --> Views written out
SELECT * FROM flagged
SELECT * FROM steps --> Views written out
SELECT *, pg_typeof(g), (g).w FROM whole --> Views written out
SELECT * FROM unnested --> Views written out
SELECT * FROM starred
SELECT json_agg(promoted ORDER BY sale, promo) FROM promoted
SELECT row_to_json(j) FROM (SELECT * $JOIN) j --> Rewrite
SELECT to_jsonb(g), count(h.*) $JOIN GROUP BY 1 --> Rewrite
SELECT j.* FROM (hits h JOIN geo g ON h.ip BETWEEN g.lo AND g.hi) j
SELECT id, r FROM hits, LATERAL (SELECT * FROM geo WHERE lo <= ip ORDER BY lo DESC LIMIT 1) r --> Rewrite
SELECT id, (SELECT g FROM (SELECT * FROM geo) g WHERE lo <= ip ORDER BY lo DESC LIMIT 1) FROM hits
SELECT DISTINCT ON (id) id, g FROM hits JOIN geo g ON lo <= ip ORDER BY id, lo DESC
SELECT id, (SELECT row_to_json(g.*) FROM (SELECT * FROM geo) g WHERE lo <= ip ORDER BY lo DESC LIMIT 1) FROM hits
SELECT id, (SELECT g.row_to_json FROM (SELECT * FROM geo) g WHERE lo <= ip ORDER BY lo DESC LIMIT 1) FROM hits
SELECT DISTINCT ON (id) id, g.to_jsonb FROM hits JOIN geo g ON lo <= ip ORDER BY id, lo DESC --> whole row
SELECT promoted.pg_typeof FROM promoted --> whole row
CREATE TABLE kept AS SELECT * FROM ranked --> Rewrite
SELECT attname, format_type(atttypid, atttypmod), attcollation > 100 FROM pg_attribute WHERE attrelid = 'kept'::regclass
INSERT INTO hits SELECT id, w $JOIN ON CONFLICT (id) DO UPDATE SET ip = excluded.ip RETURNING * --> Rewrite

-- Added operators and functions that have the names of the server's
CREATE DOMAIN reversed AS int
CREATE FUNCTION at_most(reversed, reversed) RETURNS bool LANGUAGE sql IMMUTABLE AS 'SELECT $1::int >= $2::int'
CREATE FUNCTION at_least(reversed, reversed) RETURNS bool LANGUAGE sql IMMUTABLE AS 'SELECT $1::int <= $2::int'
CREATE OPERATOR <= (FUNCTION = at_most, LEFTARG = reversed, RIGHTARG = reversed)
CREATE OPERATOR >= (FUNCTION = at_least, LEFTARG = reversed, RIGHTARG = reversed)
CREATE TABLE ranks AS SELECT hi::reversed AS lo, lo::reversed AS hi, (lo + 1)::reversed AS x FROM geo UNION ALL SELECT 99::reversed, 0::reversed, 15::reversed
SELECT count(*) FROM ranks p JOIN ranks r ON p.x BETWEEN r.lo AND r.hi --> an added <=
SELECT p.x, r.lo FROM ranks p JOIN ranks r ON p.x BETWEEN r.lo AND r.hi
DROP DOMAIN reversed CASCADE
CREATE FUNCTION alike(varchar, varchar) RETURNS bool LANGUAGE sql IMMUTABLE AS 'SELECT lower($1) = lower($2)'
CREATE OPERATOR = (FUNCTION = alike, LEFTARG = varchar, RIGHTARG = varchar)
SELECT p.lo, (SELECT count(*) FROM geo g WHERE g.c = upper(p.c)::varchar AND p.lo BETWEEN g.lo AND g.hi) FROM geo p --> an added =
DROP FUNCTION alike CASCADE
CREATE EXTENSION citext
CREATE FUNCTION generate_series(date, date) RETURNS SETOF date LANGUAGE sql IMMUTABLE AS 'SELECT $1'
SELECT count(*) $JOIN --> Rewrite
CREATE FUNCTION width_bucket(float8, float8[]) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT $1::int % 7'
SELECT count(*) $JOIN --> an added width_bucket

-- Writes that return what they joined
CREATE VIEW ranges AS SELECT * FROM geo
[17] MERGE INTO hits h USING geo g ON h.ip BETWEEN g.lo AND g.hi WHEN MATCHED THEN UPDATE SET ip = ip + 1 RETURNING * --> Rewrite
SET default_transaction_isolation = 'repeatable read'
[17] WITH m AS (MERGE INTO hits h USING geo g ON h.ip BETWEEN g.lo AND g.hi WHEN MATCHED THEN UPDATE SET ip = ip + 1 RETURNING merge_action(), *) SELECT * FROM m --> Rewrite
[17] MERGE INTO hits h USING geo g ON h.ip BETWEEN g.lo AND g.hi WHEN MATCHED AND id = 1 THEN DELETE WHEN NOT MATCHED THEN DO NOTHING RETURNING *
[18] UPDATE hits h SET ip = ip + 1 FROM ranges g WHERE h.ip BETWEEN g.lo AND g.hi RETURNING WITH (OLD AS before) * --> would show the added key
UPDATE hits h SET ip = ip + 1 FROM geo g JOIN geo o ON o.w BETWEEN g.lo AND g.hi WHERE o.lo = h.ip / 10 * 10 AND o.w = 7 RETURNING *; --> Rewrite
UPDATE hits h SET ip = ip + 1 FROM geo g WHERE g.lo <= h.ip + 2 AND h.ip - 2 <= g.hi AND g.w = 9 RETURNING * --> Rewrite
DELETE FROM hits h WHERE EXISTS (SELECT * FROM geo g WHERE h.ip BETWEEN g.lo AND g.hi) RETURNING * --> Rewrite

-- The join is found among PostgreSQL's own forms
SELECT DISTINCT ON (g.c) g.c, h.id $JOIN ORDER BY g.c DESC NULLS LAST, h.id USING > --> Rewrite
SELECT count(*) FILTER (WHERE g.w <> ALL ('{3}'::int[])), percentile_disc(0.5) WITHIN GROUP (ORDER BY h.ip), string_agg(g.c, $$,$$ ORDER BY h.id) $JOIN --> Rewrite
SELECT g.c, h.id, grouping(g.c), count(*) $JOIN GROUP BY GROUPING SETS ((g.c), (h.id), ()) --> Rewrite
SELECT jsonb_build_object('c', g.c) #>> '{c}', (ARRAY[g.lo, g.hi])[1:1], |/ g.w::float8, g.w # 1, @ -g.w, U&'\0061' = g.c $JOIN --> RangeJoin|Rewrite
SELECT h.id, make_interval(days => g.w), (TIMESTAMP '2024-03-01 10:00' + g.w * INTERVAL '1' DAY) AT TIME ZONE 'UTC' $JOIN --> RangeJoin|Rewrite
SELECT h.id $JOIN WHERE g.c SIMILAR TO '(a|b)' AND g.c !~* 'Z' AND g.w OPERATOR(pg_catalog.+) 1 IS DISTINCT FROM 8 AND g.c NOTNULL --> RangeJoin|Rewrite
SELECT h.id, t.n, t.i $JOIN CROSS JOIN LATERAL unnest(ARRAY[g.lo, g.hi]) WITH ORDINALITY AS t (n, i) --> Rewrite
SELECT h.id, xmlelement(NAME place, xmlattributes(g.w AS weight), g.c)::text, overlay(g.c PLACING 'xy' FROM 1) $JOIN --> RangeJoin|Rewrite
WITH m AS MATERIALIZED (SELECT h.id, g.w $JOIN) SELECT * FROM m ORDER BY w OFFSET 1 ROW FETCH FIRST 2 ROWS ONLY --> Rewrite
SELECT h.id, (g).c, ROW(g.lo, g.hi)::text, g.w::numeric(5, 1)::double precision $JOIN

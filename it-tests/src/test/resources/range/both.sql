-- Columns whose names look like keywords count in a lookup
CREATE TABLE rates (rate int, since int, current_flag int, localtime_ok int, day int, zone int, unknown int, time int, escape int)
INSERT INTO rates VALUES (1, 0, 1, 1, 1, 1, 1, 1, 1), (2, 10, 0, 0, 0, 0, 0, 0, 0), (3, 20, 1, 1, 1, 1, 1, 1, 1)
SELECT h.id, (SELECT rate FROM rates r WHERE r.since <= h.ip AND current_flag = 1 ORDER BY r.since DESC LIMIT 1) AS v FROM hits h --> Rewrite
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND localtime_ok = 1 ORDER BY since DESC LIMIT 1) AS v FROM hits h --> Rewrite
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND day = 1 AND zone = 1 ORDER BY since DESC LIMIT 1) AS v FROM hits h --> Rewrite
SELECT h.id, (SELECT max(rate) FROM rates WHERE since <= ip AND unknown = 1 AND time = 1) AS v FROM hits h --> Rewrite
SELECT h.id, max(since) FROM hits h JOIN rates ON since <= ip WHERE current_flag = 1 GROUP BY h.id --> Rewrite
SELECT h.id, max(since), current_flag FROM hits h JOIN rates ON since <= ip GROUP BY h.id, current_flag --> no join compares
SELECT h.id, r.rate FROM hits h LEFT JOIN rates r ON h.ip BETWEEN r.since AND r.rate + 19 AND current_flag = 1 --> RangeJoin|Rewrite

-- A band is scaled only by a positive number
SELECT count(*) FROM hits h JOIN geo g ON (h.ip - g.lo) * 0.0 BETWEEN -1 AND 1 --> no join compares
SELECT count(*) FROM hits h JOIN geo g ON abs(h.ip - g.lo) * 0e0 <= 1 --> no join compares
SELECT count(*) FROM hits h JOIN geo g ON (h.ip - g.lo) * -1 BETWEEN -2 AND 0 --> no join compares
SELECT count(*) FROM hits h JOIN geo g ON (h.ip - g.lo) * 0.1 BETWEEN -1 AND 1 --> Rewrite
SELECT count(*) FROM hits h JOIN geo g ON abs(h.ip - g.lo) / 1e1 <= 1 --> Rewrite

-- A WITH query does not take the place of a table two views down
CREATE VIEW located AS SELECT h.id, g.c $JOIN
CREATE VIEW counted AS SELECT c, count(*) AS n FROM located GROUP BY c
WITH geo AS (SELECT 0 AS lo, 99 AS hi, 'z' AS c) SELECT * FROM counted --> Views written out|a WITH query has the name
SELECT * FROM counted --> Views written out

-- The join is found among forms that have nothing to do with it
SELECT h.id, g.c, CASE WHEN g.w > 5 THEN 'high' WHEN g.w IS NULL THEN NULL ELSE 'low' END AS band $JOIN --> RangeJoin|Rewrite
SELECT g.c, count(DISTINCT h.id), sum(CASE h.id % 2 WHEN 0 THEN 1 ELSE 0 END) $JOIN GROUP BY g.c HAVING NOT count(*) > 5 ORDER BY 2 DESC, g.c --> Rewrite
SELECT h.id, sum(g.w) OVER win, lag(g.c, 1) OVER (ORDER BY h.id) $JOIN WINDOW win AS (ORDER BY h.id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) --> Rewrite
SELECT trim(LEADING 'a' FROM g.c), substring(g.c FROM 1 FOR 1), position('b' IN g.c), extract(YEAR FROM DATE '2024-02-29') $JOIN --> RangeJoin|Rewrite
SELECT h.id $JOIN WHERE (h.id, g.w) IN ((1, 3), (2, 7)) AND g.c NOT LIKE 'x!%' ESCAPE '!' --> RangeJoin|Rewrite
SELECT h.id $JOIN WHERE g.w >= ALL (SELECT w FROM geo WHERE lo < 15) OR (g.w = 3) IS NOT FALSE --> RangeJoin|Rewrite
SELECT - - h.id, + g.w, h.id - - 1, (((g.w))) /* a comment, with FROM in it */ $JOIN --> RangeJoin|Rewrite
SELECT count(*) FROM ((hits h JOIN geo g ON ((h.ip >= g.lo) AND (g.hi >= h.ip)))) --> Rewrite
SELECT {fn ucase(g.c)}, {d '2024-01-31'} $JOIN
WITH RECURSIVE steps (n) AS (SELECT 1 UNION ALL SELECT n + 10 FROM steps WHERE n < 30) SELECT n, g.c FROM steps JOIN geo g ON n BETWEEN g.lo AND g.hi
SELECT * FROM ((SELECT h.id, g.c $JOIN) UNION ALL (SELECT 0, 'z') ORDER BY 1 LIMIT 3) u --> Rewrite
SELECT h.id AS value, g.c AS first, g.w AS top, g.lo AS sample, g.hi AS connect $JOIN --> RangeJoin|Rewrite

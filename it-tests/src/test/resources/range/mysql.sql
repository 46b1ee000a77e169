-- An ENUM or a SET is compared as its text, and sorted by its number
CREATE TABLE levels (since int, lvl enum('low', 'medium', 'high'), tags set('z', 'a', 'm'), name varchar(9))
INSERT INTO levels VALUES (0, 'high', 'a', 'high'), (10, 'low', 'z', 'low'), (20, 'medium', 'z,m', 'medium'), (30, 'high', 'm', 'high')
CREATE TABLE bands (lo varchar(9), hi varchar(9), e enum('n', 'a', 'm'), f enum('z', 'i', 'l'))
INSERT INTO bands VALUES ('a', 'i', 'a', 'i'), ('j', 'lz', 'm', 'z'), ('m', 'zz', 'n', 'l')
SELECT lo, count(*) FROM levels JOIN bands ON lvl BETWEEN lo AND hi GROUP BY lo --> Rewrite
SELECT lo, count(*) FROM levels JOIN bands ON tags BETWEEN lo AND hi GROUP BY lo --> Rewrite
SELECT lo, count(*) FROM levels JOIN bands ON name BETWEEN e AND f GROUP BY lo --> Rewrite
SELECT lo, count(*) FROM levels JOIN bands ON lvl >= e AND lvl <= f GROUP BY lo --> Rewrite
SELECT lo, count(*) FROM levels JOIN bands ON lvl LIKE concat(e, '%') GROUP BY lo --> Rewrite
SELECT c, count(*) FROM levels JOIN geo ON lvl BETWEEN lo AND w GROUP BY c --> Rewrite
SELECT c, count(*) FROM levels JOIN geo ON tags >= lo + 2 AND tags < hi GROUP BY c --> Rewrite
SELECT h.id, (SELECT max(lvl) FROM levels WHERE since <= ip) AS a, (SELECT min(tags) FROM levels WHERE since <= ip) AS b FROM hits h --> Rewrite
SELECT h.id, max(lvl) FROM hits h JOIN levels ON since <= ip GROUP BY h.id --> Rewrite
SELECT h.id, (SELECT since FROM levels WHERE since <= ip ORDER BY lvl DESC, since LIMIT 1) AS a FROM hits h --> Rewrite
SELECT hi, (SELECT max(lvl) FROM levels WHERE lvl <= hi) AS a FROM bands --> Rewrite
SELECT hi, (SELECT since FROM levels WHERE lvl <= hi ORDER BY lvl DESC, since LIMIT 1) AS a FROM bands --> Rewrite
SELECT p.since, (SELECT r.since FROM levels r WHERE r.lvl = p.name AND r.since < p.since ORDER BY r.since DESC LIMIT 1) AS a FROM levels p --> Rewrite

-- Texts that are longer than a sort reads
CREATE TABLE r (k text, since int, v text, b blob)
INSERT INTO r VALUES ('a', 10, 'c', ''), ('b', 20, 'e', ''), ('a', 30, 'a', ''), ('b', 40, 'z', ''), ('a', 50, 'd', '')
CREATE TABLE p (id int, k text, t int, b blob)
INSERT INTO p VALUES (1, 'a', 25, ''), (2, 'b', 55, ''), (3, 'a', 99, '')
SELECT id, (SELECT since FROM r WHERE r.k = p.k AND since <= t ORDER BY since DESC LIMIT 1) AS n FROM p --> Rewrite
UPDATE r SET k = concat(repeat('x', 300), k), v = concat(repeat('x', 1100), v), b = concat(repeat('x', 1100), k)
UPDATE p SET k = concat(repeat('x', 300), k), b = concat(repeat('x', 1100), k)
SELECT id, (SELECT since FROM r WHERE r.k = p.k AND since <= t ORDER BY since DESC LIMIT 1) AS n FROM p --> error 1690
SELECT id, (SELECT since FROM r WHERE r.b = p.b AND since <= t ORDER BY since DESC LIMIT 1) AS n FROM p --> error 1690
SELECT id, right((SELECT max(v) FROM r WHERE since <= t), 1) AS n FROM p --> error 1690
SELECT id, max(since) FROM p JOIN r ON r.k = p.k AND since <= t GROUP BY id --> error 1690
SELECT id, count(*) FROM p JOIN r ON r.b = p.b AND t BETWEEN since AND since + 60 GROUP BY id --> Rewrite
SELECT id, count(*) FROM p JOIN r ON p.k BETWEEN r.k AND r.v GROUP BY id --> Rewrite
UPDATE p SET t = (SELECT since FROM r WHERE r.b = p.b AND since <= t ORDER BY since DESC LIMIT 1) --> error 1690
SELECT id, t FROM p
UPDATE r SET k = right(k, 80)
UPDATE p SET k = right(k, 80)
SELECT id, (SELECT since FROM r WHERE r.k = p.k AND since <= t ORDER BY since DESC LIMIT 1) AS n FROM p --> Rewrite
SET max_sort_length = 64
SELECT id, (SELECT since FROM r WHERE r.k = p.k AND since <= t ORDER BY since DESC LIMIT 1) AS n FROM p --> error 1690

-- Names that are no plain columns in a lookup
CREATE TABLE rates (rate int, since int, id int INVISIBLE, secret int INVISIBLE, current_schema int, end int)
INSERT INTO rates (rate, since, id, secret, current_schema, end) VALUES (1, 0, 1, 1, 1, 1), (2, 10, 0, 0, 0, 0), (3, 20, 1, 1, 1, 1)
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND secret = 1 ORDER BY since DESC LIMIT 1) AS v FROM hits h --> leaves out
SELECT h.id, (SELECT rate FROM rates WHERE since <= ip AND id = 1 ORDER BY since DESC LIMIT 1) AS v FROM hits h --> leaves out
SELECT h.ip, (SELECT sum(id) FROM rates WHERE ip BETWEEN since AND since + 15) AS v FROM hits h --> leaves out
SELECT h.ip, (SELECT rate FROM rates WHERE since <= ip AND current_schema = 1 AND end = 1 ORDER BY since DESC LIMIT 1) AS v FROM hits h --> Rewrite
SELECT h.ip, (SELECT rate FROM rates WHERE since <= ip AND CASE WHEN end = 1 THEN 1 ELSE end END = 1 ORDER BY since DESC LIMIT 1) AS v FROM hits h
SELECT h.id MOD 2 AS odd, (SELECT rate FROM rates WHERE since <= ip AND end = (odd) ORDER BY since DESC LIMIT 1) AS v FROM hits h --> not known to be a column

-- A new table has the columns that it would have had
CREATE TABLE stamped (lo int, hi int DEFAULT 5 COMMENT 'DEFAULT (x) INVISIBLE', made timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP, changed datetime DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP, e enum('x', 'y') DEFAULT 'y')
INSERT INTO stamped VALUES (0, 15, '2025-01-01', '2025-01-02', 'x')
CREATE TABLE a AS SELECT * FROM hits h JOIN stamped s ON ip BETWEEN lo AND hi --> would not get the default of made
SHOW CREATE TABLE a
CREATE TABLE b AS SELECT id, changed AS at FROM hits h JOIN stamped s ON ip BETWEEN lo AND hi --> would not get the default of changed
SHOW CREATE TABLE b
CREATE TABLE c AS SELECT id, at FROM hits h JOIN (SELECT lo, hi, made AS at FROM stamped) s ON ip BETWEEN lo AND hi --> would not get the default of at
SHOW CREATE TABLE c
CREATE TABLE d AS SELECT id, hi, e, date(made) AS day FROM hits h JOIN stamped s ON ip BETWEEN lo AND hi WHERE changed > made --> Rewrite
SHOW CREATE TABLE d
CREATE TABLE e AS SELECT id, (SELECT made FROM stamped WHERE lo <= ip ORDER BY lo DESC LIMIT 1) AS made FROM hits
SHOW CREATE TABLE e
CREATE VIEW v AS SELECT id, hi, made FROM hits h JOIN stamped s ON ip BETWEEN lo AND hi
CREATE TABLE f AS SELECT * FROM v --> would not get the default of made
SHOW CREATE TABLE f
CREATE TABLE g AS SELECT id, hi, e FROM hits h LEFT JOIN stamped s ON ip BETWEEN lo AND hi --> Rewrite
SHOW CREATE TABLE g

-- Constants of a view
CREATE VIEW bytes AS SELECT h.id, hex(_binary 0xff00fe) AS b $JOIN
CREATE VIEW latin AS SELECT h.id, hex(_latin1 0xe9) AS b $JOIN
CREATE VIEW wide AS SELECT h.id, hex(_utf16 'ab') AS b $JOIN
CREATE VIEW digits AS SELECT h.id, h.ip & 0xfe AS masked, hex(X'ff') AS x, b'101' + 0 AS b, 0.1234567890123456789e0 AS f, 1.10 AS d $JOIN
CREATE VIEW texts AS SELECT h.id, concat(g.c, 'é€', 'a\\b''c\n') AS t $JOIN
CREATE VIEW emoji AS SELECT h.id, hex(concat(g.c, '😀')) AS t $JOIN
CREATE VIEW plain AS SELECT h.id, concat(g.c, '!') AS t, NOT h.id BETWEEN 1 AND 2 AS n, h.id / g.w AS q, (h.id > 1 OR g.w > 3) AS o $JOIN
SELECT * FROM bytes --> may not be read back
SELECT * FROM latin --> may not be read back
SELECT * FROM wide --> may not be read back
SELECT * FROM digits --> Views written out
SELECT * FROM texts --> Views written out
SELECT * FROM emoji
[connectorj] SET character_set_results = latin1
[connectorj] SELECT id, hex(t) FROM texts --> may not be read back
SET character_set_results = utf8mb4, div_precision_increment = 9, sql_mode = 'PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,IGNORE_SPACE'
SELECT * FROM plain --> Views written out
SELECT * FROM texts --> sql_mode|not parsed
SET sql_mode = 'ANSI_QUOTES'
SELECT * FROM plain --> Views written out
SET sql_mode = 'ANSI'
SELECT * FROM plain --> sql_mode
SET sql_mode = 'HIGH_NOT_PRECEDENCE'
SELECT * FROM plain --> sql_mode
SET sql_mode = '', sql_quote_show_create = 0
SELECT * FROM plain --> without quotes

-- A view keeps or loses a quotient's hidden digits by its algorithm
CREATE VIEW chosen AS SELECT h.id, h.id / g.w AS share $JOIN
CREATE ALGORITHM = MERGE VIEW merged AS SELECT h.id, h.id / g.w AS share $JOIN
CREATE ALGORITHM = MERGE VIEW nested AS SELECT h.id, h.id / g.w AS share, (SELECT max(w) FROM geo WHERE w > h.id) AS w $JOIN
CREATE VIEW nesting AS SELECT h.id, h.id / g.w AS share, (SELECT max(w) FROM geo WHERE w > h.id) AS w $JOIN
CREATE VIEW grouped AS SELECT g.c, sum(h.id) / g.w AS share $JOIN GROUP BY g.c, g.w
CREATE TABLE shares (id int, share decimal(20, 10))
INSERT INTO shares VALUES (1, 0), (2, 0)
SELECT id, share * 1000000 FROM chosen --> Views written out
SELECT id, share * 1000000 FROM merged --> Views written out
SELECT id, share * 1000000 FROM nested --> its algorithm
SELECT id, share * 1000000, w FROM nesting --> Views written out
SELECT c, share * 1000000 FROM grouped --> Views written out
SELECT h.id, share * 1000000 FROM hits h LEFT JOIN chosen USING (id) --> Views written out
UPDATE shares s JOIN chosen c USING (id) SET s.share = c.share * 1000 --> could change its share
SELECT * FROM shares
DELETE s FROM shares s JOIN chosen c USING (id) WHERE c.share * 1000000 > 333310 --> could change its share
INSERT INTO shares SELECT id, share * 1000 FROM chosen --> Rewrite
SELECT * FROM shares
CREATE VIEW located AS SELECT h.id, h.ip, g.w $JOIN
UPDATE shares s JOIN located l USING (id) SET s.share = l.w --> Rewrite
UPDATE shares s JOIN located l USING (id) SET l.ip = l.ip + 1
SELECT * FROM hits
SET optimizer_switch = 'derived_merge=off'
SELECT id, share * 1000000 FROM merged --> its algorithm

-- A view calls the functions of its own database
CREATE FUNCTION vat(x int) RETURNS int DETERMINISTIC RETURN x * 19
CREATE VIEW taxed AS SELECT h.id, vat(h.ip) AS t $JOIN
CREATE VIEW plain AS SELECT h.id, abs(h.ip) AS t $JOIN
CREATE DATABASE $DB_other
CREATE FUNCTION $DB_other.vat(x int) RETURNS int DETERMINISTIC RETURN x * 7
CREATE VIEW $DB_other.above AS SELECT * FROM taxed
SELECT * FROM taxed --> Views written out
SELECT * FROM $DB_other.above --> Views written out
USE $DB_other
SELECT * FROM $DB.taxed --> its own database
SELECT * FROM above --> its own database
SELECT * FROM $DB.plain --> Views written out
DROP DATABASE $DB_other

-- Awkward tables
CREATE TABLE user AS SELECT * FROM hits
CREATE TABLE `order` (lo int PRIMARY KEY, hi int, c varchar(20)) PARTITION BY RANGE (lo) (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN MAXVALUE)
INSERT INTO `order` SELECT lo, hi, c FROM geo
CREATE TABLE only AS SELECT * FROM geo
CREATE VIEW `table` AS SELECT user.id, `order`.c FROM user JOIN `order` PARTITION (high) ON ip BETWEEN lo AND hi
SELECT count(*) FROM user JOIN `order` ON user.ip BETWEEN `order`.lo AND `order`.hi --> Rewrite
SELECT id, c FROM user JOIN $DB.order ON ip BETWEEN lo AND hi --> RangeJoin|Rewrite
SELECT * FROM $DB.user JOIN $DB.order ON $DB.user.ip BETWEEN $DB.order.lo AND $DB.order.hi ORDER BY 1
SELECT id, (SELECT c FROM $DB.order WHERE lo <= ip ORDER BY lo DESC LIMIT 1) AS c FROM user --> Rewrite
SELECT count(*) FROM user JOIN `order` PARTITION (high) ON ip BETWEEN lo AND hi --> Rewrite
SELECT id, c FROM user JOIN `order` PARTITION (high) o ON ip BETWEEN o.lo AND o.hi --> RangeJoin|Rewrite
SELECT id, (SELECT c FROM `order` PARTITION (low) AS o USE INDEX () WHERE o.lo <= ip ORDER BY o.lo DESC LIMIT 1) AS c FROM user --> Rewrite
SELECT count(*) FROM user JOIN only ON ip BETWEEN lo AND hi
SELECT * FROM `table` --> Views written out
SELECT * FROM $DB.table --> Views written out
SELECT * FROM user WITH ('numPartitions' 2, 'partitionColumn' 'id') --> Partitions: 2
SELECT * FROM $DB.order WITH ('numPartitions' 2) --> Partitions: 2
SELECT * FROM `order` PARTITION (high) WITH ('numPartitions' 2)
SELECT * FROM only WITH ('numPartitions' 2, 'partitionColumn' 'lo')
[mysql] TABLE `table`
[mysql] SELECT count(*) FROM (TABLE user) h JOIN (TABLE `order`) g ON ip BETWEEN lo AND hi
[mysql] SELECT count(*) $JOIN WHERE (h.id, h.ip) IN (TABLE user)

-- Reports of a shop
CREATE TABLE tiers (id int AUTO_INCREMENT PRIMARY KEY, lo int, hi int, name char(8) DEFAULT 'none', size enum('s', 'm', 'l'), code int(4) ZEROFILL, flags bit(8), meta json, rate float, since year, spot point, about text, FULLTEXT (about))
INSERT INTO tiers VALUES (1, 0, 9, 'low', 'l', 7, 65, '{"a": 1}', 0.1, 1999, POINT(1, 2), 'cheap things'), (2, 10, 29, 'High', 's', 12, 3, '[1]', 0.7, 2020, POINT(3, 4), 'dear things')
CREATE TABLE names (name varchar(8) COLLATE utf8mb4_bin, ip int, other varchar(8) COLLATE utf8mb4_unicode_ci)
INSERT INTO names VALUES ('a', 1, 'a'), ('A', 11, 'é'), ('e', 21, 'E')
CREATE VIEW rolled AS SELECT c, group_concat(h.id ORDER BY h.id DESC SEPARATOR ' / ') AS ids, avg(ip) AS mean $JOIN GROUP BY c WITH ROLLUP
CREATE VIEW typed AS SELECT h.id, size, code, flags, meta, rate, since, NULL AS nothing, 0x41 AS hex, TRUE AS yes, 'A' AS tag FROM hits h JOIN tiers t ON ip BETWEEN lo AND hi
CREATE VIEW worded AS SELECT h.id, trim(LEADING 'a' FROM c) AS t, c LIKE 'a|%' ESCAPE '|' AS l, DATE '2025-01-31' + INTERVAL w MONTH AS d, cast(w AS char(3)) AS s, c REGEXP '^\\w' AS r, - -w AS n, ip - (w - 1) AS m, row_number() OVER (ORDER BY h.id) AS rn $JOIN
CREATE VIEW united AS SELECT h.id, c $JOIN UNION SELECT 0, 'none'
CREATE VIEW named AS SELECT h.id + 1, concat(c, 'a very long text that goes on for more than the sixty-four characters of a name') $JOIN
SELECT * FROM rolled
SELECT id, size + 0, concat(code), flags + 0, json_object('m', meta), rate * 10, since, nothing, hex + 0, json_array(yes) FROM typed
SELECT n.ip, id FROM names n JOIN typed t ON t.tag = n.other
SELECT * FROM worded --> Views written out
SELECT * FROM united --> Views written out
SELECT * FROM named
SELECT h.id, size + 0, concat(code), flags + 0, concat(flags), rate * 10, since + 0, ST_X(spot) FROM hits h JOIN tiers t ON ip BETWEEN lo AND hi --> Rewrite
SELECT json_object('id', h.id, 'meta', meta, 'name', name, 'size', size, 'code', code + 0, 'rate', rate) AS j FROM hits h JOIN tiers t ON ip BETWEEN lo AND hi --> Rewrite
SELECT h.id, DEFAULT(name) AS d FROM hits h JOIN tiers t ON ip BETWEEN lo AND hi
SELECT h.id, MATCH (about) AGAINST ('cheap' IN BOOLEAN MODE) > 0 AS m FROM hits h JOIN tiers t ON ip BETWEEN lo AND hi
SELECT n.ip, tag = n.other AS same FROM names n JOIN (SELECT lo, hi, 'E' AS tag FROM geo) g ON ip BETWEEN lo AND hi
SELECT n.ip, tag = n.name AS same FROM names n JOIN (SELECT lo, hi, 'a' COLLATE utf8mb4_general_ci AS tag FROM geo) g ON ip BETWEEN lo AND hi
SELECT h.id, json_array(big) AS j FROM hits h JOIN (SELECT lo, hi, w > 5 AS big FROM geo) g ON ip BETWEEN lo AND hi --> a copy of big
SELECT h.id, json_array(doc) AS j, big + 0 FROM hits h JOIN (SELECT lo, hi, w > 5 AS big, json_object('w', w) AS doc FROM geo) g ON ip BETWEEN lo AND hi --> Rewrite
WITH g AS (SELECT lo, hi, 0x41 AS hex FROM geo) SELECT h.id, hex + 0 FROM hits h JOIN g ON ip BETWEEN lo AND hi --> a copy of hex
SELECT h.id, json_array((SELECT meta FROM tiers WHERE lo <= ip ORDER BY lo DESC LIMIT 1)) AS j FROM hits h --> Rewrite
SELECT h.id, (SELECT max(flags) FROM tiers WHERE lo <= ip) AS f, (SELECT max(since) FROM tiers WHERE lo <= ip) AS y, (SELECT max(rate) FROM tiers WHERE lo <= ip) AS r FROM hits h
SELECT h.id, (SELECT max(code) FROM tiers WHERE code <= ip) AS c, (SELECT max(rate) FROM tiers WHERE rate <= ip) AS r FROM hits h
SELECT h.id, (SELECT max(meta) FROM tiers WHERE lo <= ip) AS m FROM hits h
INSERT INTO hits SELECT h.id, t.hi FROM hits h JOIN tiers t ON ip BETWEEN lo AND hi ON DUPLICATE KEY UPDATE hits.ip = VALUES(ip) + t.size
SELECT * FROM hits
SET group_concat_max_len = 4, sql_auto_is_null = 1
SELECT * FROM rolled
INSERT INTO tiers (lo, hi) VALUES (0, 99)
SELECT count(*) FROM hits h JOIN tiers t ON ip BETWEEN lo AND hi WHERE t.id IS NULL --> the last row inserted

-- Tables made from a log
CREATE TABLE log (id int PRIMARY KEY, ip int, at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP, day date NOT NULL, url varchar(2000), uid char(36) NOT NULL DEFAULT (uuid()))
INSERT INTO log VALUES (1, 1, '2025-01-01', '2025-01-01', concat(repeat('x', 1900), 'a'), 'u'), (2, 11, '2025-01-02', '2025-01-02', concat(repeat('x', 1900), 'b'), 'v')
CREATE TABLE spans (lo int NOT NULL, hi int NOT NULL, opened datetime NOT NULL, day date NOT NULL, url varchar(2000), n decimal(5, 2) NOT NULL DEFAULT -1.5, size enum('s', 'm') NOT NULL)
INSERT INTO spans VALUES (0, 20, '2025-01-01', '2025-01-01', concat(repeat('x', 1900), 'b'), 1, 'm')
CREATE TABLE a AS SELECT l.*, g.c FROM log l JOIN geo g ON ip BETWEEN lo AND hi --> Rewrite
SHOW CREATE TABLE a
CREATE TABLE b AS SELECT l.at, g.c FROM log l LEFT JOIN geo g ON ip BETWEEN lo AND hi ORDER BY l.id
SHOW CREATE TABLE b
CREATE TABLE c AS SELECT g.c, l.at FROM geo g LEFT JOIN log l ON ip BETWEEN lo AND hi
SHOW CREATE TABLE c
CREATE TABLE d AS SELECT s.* FROM log l JOIN spans s ON ip BETWEEN lo AND hi --> Rewrite
SHOW CREATE TABLE d
CREATE TABLE e AS SELECT opened, size, max(at) AS at, count(*) AS n FROM log l JOIN spans s ON ip BETWEEN lo AND hi GROUP BY opened, size --> Rewrite
SHOW CREATE TABLE e
CREATE TEMPORARY TABLE f (PRIMARY KEY (id)) SELECT id, opened + INTERVAL 1 DAY AS due, n * 2 AS twice FROM log l JOIN spans s ON ip BETWEEN lo AND hi
SHOW CREATE TABLE f
CREATE TABLE g AS SELECT id, opened FROM log l JOIN (SELECT lo, hi, opened + INTERVAL 1 DAY AS opened FROM spans) s ON ip BETWEEN lo AND hi
SHOW CREATE TABLE g
CREATE TABLE h AS SELECT ip, due FROM hits JOIN (SELECT lo, hi, cast('2025-01-01' AS datetime) AS due FROM geo) s ON ip BETWEEN lo AND hi
SHOW CREATE TABLE h
CREATE TABLE i AS SELECT l.id, l.at FROM log l WHERE EXISTS (SELECT 1 FROM geo WHERE ip BETWEEN lo AND hi) --> Rewrite
SHOW CREATE TABLE i
SELECT id, count(*) FROM log l JOIN spans s ON l.url = s.url AND ip BETWEEN lo AND hi GROUP BY id --> Rewrite
SELECT id FROM log l WHERE EXISTS (SELECT 1 FROM spans s WHERE l.url = s.url AND ip BETWEEN lo AND hi) --> Rewrite
SELECT id, count(*) FROM log l JOIN spans s ON l.url LIKE concat(s.url, '%') GROUP BY id --> Rewrite

-- The join is found among MySQL's own forms
SELECT SQL_NO_CACHE g.c, GROUP_CONCAT(DISTINCT h.id ORDER BY h.id DESC SEPARATOR '|') $JOIN GROUP BY g.c WITH ROLLUP --> Rewrite
SELECT h.id, g.w DIV 2, g.w MOD 2, g.w <=> NULL, !g.w, g.w << 1, IF(g.w > 3 && h.id > 1, "yes", 'no') $JOIN --> RangeJoin|Rewrite
SELECT h.id, DATE_ADD('2024-01-31', INTERVAL g.w DAY), TIMESTAMPDIFF(MONTH, '2020-01-01', '2024-01-01') + g.w, CONVERT(g.c USING latin1), CAST(g.w AS UNSIGNED) $JOIN --> RangeJoin|Rewrite
SELECT h.id $JOIN WHERE g.c RLIKE '^[ab]' AND g.c NOT REGEXP 'z' AND (g.w > 5 XOR h.id = 1) AND BINARY g.c <> _utf8mb4'B' --> RangeJoin|Rewrite
SELECT h.id 'the id', g.c `a``b`, 0x41, b'101', g.c SOUNDS LIKE 'a' $JOIN ORDER BY h.id LIMIT 1, 2 --> RangeJoin|Rewrite

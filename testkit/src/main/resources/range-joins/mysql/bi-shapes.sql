-- Range joins as BI tools write them, for MySQL and MariaDB, over
--   hits (id bigint primary key, ip bigint, bytes int, ts timestamp, amount numeric(12,2), url text)
--   geo  (ipstart bigint, ipend bigint, country text)

-- name: zero-row-schema-probe
SELECT * FROM (SELECT h.id, h.ts, h.amount, g.country FROM hits h JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend) SPARK_GEN_SUBQ_0 WHERE 1=0;

-- name: quoted-aliases-group-by-ordinals
SELECT CAST(`geo`.`country` AS CHAR) AS `Country`,
  SUM(CAST(`hits`.`bytes` AS SIGNED)) AS `sum:Bytes:ok`,
  SUM(1) AS `cnt:hits_5E1C:ok`
FROM `hits` `hits`
  INNER JOIN `geo` `geo` ON ((`hits`.`ip` >= `geo`.`ipstart`) AND (`hits`.`ip` <= `geo`.`ipend`))
GROUP BY 1;

-- name: grand-total-having-count
SELECT SUM(`hits`.`amount`) AS `sum:Amount:ok`, MIN(`hits`.`ts`) AS `min:Ts:qk`, MAX(`hits`.`ts`) AS `max:Ts:qk`
FROM `hits` `hits`
  INNER JOIN `geo` `geo` ON ((`hits`.`ip` >= `geo`.`ipstart`) AND (`hits`.`ip` <= `geo`.`ipend`))
HAVING (COUNT(1) > 0);

-- name: custom-sql-date-parts
SELECT YEAR(`Custom SQL Query`.`ts`) AS `yr:ts:ok`,
  QUARTER(`Custom SQL Query`.`ts`) AS `qr:ts:ok`,
  COUNT(DISTINCT `Custom SQL Query`.`ip`) AS `ctd:ip:ok`
FROM (
  select h.*, g.country
  from hits h join geo g on h.ip between g.ipstart and g.ipend -- the analyst's own note
) `Custom SQL Query`
WHERE (`Custom SQL Query`.`country` IS NOT NULL)
GROUP BY 1, 2;

-- name: leading-line-comment-left-join
-- Metabase:: userID: 7 queryType: MBQL queryHash: 5be1c0de
SELECT `Geo - Ip`.`country` AS `Geo - Ip__country`, COUNT(*) AS `count`
FROM `hits`
LEFT JOIN `geo` AS `Geo - Ip` ON (`hits`.`ip` >= `Geo - Ip`.`ipstart`) AND (`hits`.`ip` <= `Geo - Ip`.`ipend`)
GROUP BY `Geo - Ip`.`country`
ORDER BY `Geo - Ip`.`country` ASC;

-- name: joined-subselect-row-preview
SELECT `hits`.`id` AS `id`, `hits`.`url` AS `url`, `Geo`.`ipstart` AS `Geo__ipstart`, `Geo`.`country` AS `Geo__country`
FROM `hits`
LEFT JOIN (SELECT `geo`.`ipstart` AS `ipstart`, `geo`.`ipend` AS `ipend`, `geo`.`country` AS `country` FROM `geo`) AS `Geo`
  ON (`hits`.`ip` >= `Geo`.`ipstart`) AND (`hits`.`ip` <= `Geo`.`ipend`)
ORDER BY `hits`.`id` ASC, `Geo`.`ipstart` ASC, `Geo`.`country` ASC, `hits`.`url` ASC
LIMIT 2000;

-- name: virtual-table-time-grain
SELECT DATE(ts) AS __timestamp, country AS country, sum(bytes) AS `SUM(bytes)`
FROM (SELECT hits.*, geo.country FROM hits JOIN geo ON ip BETWEEN ipstart AND ipend
) AS virtual_table
WHERE ts >= STR_TO_DATE('2000-01-01 00:00:00.000000', '%Y-%m-%d %H:%i:%s.%f') AND (LOWER(url) LIKE LOWER('%A%') OR url IS NULL)
GROUP BY DATE(ts), country
ORDER BY `SUM(bytes)` DESC, __timestamp, country
LIMIT 10000;

-- name: partition-predicate-wrapper
SELECT `id`,`bytes`,`country` FROM (select h.id, h.bytes, g.country from hits h join geo g on h.ip between g.ipstart and g.ipend) SPARK_GEN_SUBQ_3 WHERE ((`country` IS NOT NULL)) AND (`id` < 5000 or `id` is null);

-- name: row-count-wrapper-block-comment
/* ApplicationName=SQL editor <Script-3.sql> */ SELECT COUNT(*) FROM (select * from hits h
inner join geo g on h.ip between g.ipstart and g.ipend
) dbvrcnt;

-- name: dsl-filter-aggregate-casts
select `geo`.`country`, count(case when `hits`.`bytes` > cast(500 as signed) then 1 end), coalesce(sum(`hits`.`amount`), 0), cast(avg(`hits`.`amount`) as decimal(14, 4)) from `hits` join `geo` on `hits`.`ip` between `geo`.`ipstart` and `geo`.`ipend` where true group by `geo`.`country`;

-- name: comma-join-reversed-comparisons
SELECT `geo`.`country`, `hits`.`id`, `hits`.`amount` FROM `geo` `geo`, `hits` `hits` WHERE 1=1 AND `geo`.`ipend` >= `hits`.`ip` AND `hits`.`amount` <> 0 AND `geo`.`ipstart` <= `hits`.`ip`;

-- name: cte-chain-share-of-total
WITH located AS (
  SELECT h.id, h.amount, g.country FROM hits AS h JOIN geo AS g ON h.ip BETWEEN g.ipstart AND g.ipend
), totals (country, n, revenue) AS (
  SELECT country, COUNT(*), SUM(amount) FROM located GROUP BY country
)
SELECT t.country, t.n, ROUND(100 * t.revenue / NULLIF((SELECT SUM(amount) FROM located), 0), 2) AS `% of total`
FROM totals t;

-- name: cte-inputs-casts-half-open
WITH h AS (SELECT id, ip, bytes FROM hits WHERE bytes IS NOT NULL),
     g AS (SELECT ipstart AS lo, ipend + 1 AS hi, upper(country) AS cc FROM geo)
SELECT g.cc, CAST(COUNT(h.id) AS SIGNED) AS n, CAST(SUM(h.bytes) AS DECIMAL(20,0)) AS total_bytes
FROM h JOIN g ON CAST(h.ip AS SIGNED) >= g.lo AND CAST(h.ip AS SIGNED) < g.hi
GROUP BY 1;

-- name: window-narrowest-range
SELECT id, country FROM (
  SELECT h.id, g.country, ROW_NUMBER() OVER (PARTITION BY h.id ORDER BY g.ipend - g.ipstart, g.ipstart, g.country) AS rn
  FROM hits h LEFT OUTER JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend
) ranked WHERE rn = 1;

-- name: window-running-total-over-aggregate
SELECT g.country, DATE(h.ts) AS day, SUM(h.amount) AS daily,
  SUM(SUM(h.amount)) OVER (PARTITION BY g.country ORDER BY MIN(h.ts) ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS running,
  DENSE_RANK() OVER (ORDER BY COUNT(*) DESC) AS busiest
FROM hits h JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend
GROUP BY 1, 2;

-- name: left-join-extra-on-filter-unmatched
SELECT COALESCE(g.country, '(other)') AS `Country`, COUNT(*) AS `Hits`, COUNT(g.ipstart) AS `Located`
FROM hits h LEFT JOIN geo g ON (h.ip BETWEEN g.ipstart AND g.ipend AND g.country NOT IN ('US', 'ZZ'))
WHERE (g.country <> 'FR' OR g.country IS NULL)
GROUP BY COALESCE(g.country, '(other)');

-- name: exists-and-not-exists-union
(SELECT 'located' AS `Status`, COUNT(*) AS `Hits` FROM hits h WHERE EXISTS (SELECT 1 FROM geo g WHERE h.ip BETWEEN g.ipstart AND g.ipend))
UNION ALL
(SELECT 'unknown', COUNT(*) FROM hits h WHERE NOT EXISTS (SELECT 1 FROM geo g WHERE g.ipstart <= h.ip AND h.ip <= g.ipend));

-- name: nested-parenthesised-joins-duplicate-labels
SELECT `h`.`id`, `g`.`country`, `g2`.`country`
FROM ((`hits` `h` INNER JOIN `geo` `g` ON (`h`.`ip` BETWEEN `g`.`ipstart` AND `g`.`ipend`))
  LEFT OUTER JOIN `geo` `g2` ON ((`h`.`ip` + 256) BETWEEN `g2`.`ipstart` AND `g2`.`ipend`));

-- name: scalar-subquery-lookup
SELECT country, COUNT(*)
FROM (SELECT (SELECT g.country FROM geo g WHERE h.ip BETWEEN g.ipstart AND g.ipend ORDER BY g.ipstart DESC LIMIT 1) AS country FROM hits h) located
GROUP BY country;

-- name: exists-under-or
SELECT COUNT(*) FROM hits h WHERE h.bytes = 7 OR EXISTS (SELECT 1 FROM geo g WHERE h.ip BETWEEN g.ipstart AND g.ipend);

-- name: ranges-kept-by-outer-join
SELECT g.country, COUNT(h.id) FROM geo g LEFT JOIN hits h ON h.ip BETWEEN g.ipstart AND g.ipend GROUP BY g.country;

-- name: interval-overlap
SELECT g.country, COUNT(*) FROM hits h JOIN geo g ON h.ip <= g.ipend AND g.ipstart <= h.ip + 300 GROUP BY g.country;

-- name: band
SELECT COUNT(*) FROM hits h JOIN geo g ON h.ip BETWEEN g.ipstart - 5 AND g.ipstart + 5;

-- name: open-end
SELECT g.country, COUNT(*) FROM hits h JOIN geo g ON h.ip >= g.ipstart AND (g.ipend IS NULL OR h.ip <= g.ipend) GROUP BY g.country;

-- name: intervals-kept-by-outer-join
SELECT g.country, COUNT(*) FROM hits h LEFT JOIN geo g ON h.ip <= g.ipend AND g.ipstart <= h.ip + 300 GROUP BY g.country;

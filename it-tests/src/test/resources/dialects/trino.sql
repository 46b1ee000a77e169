-- ilike
SELECT id, name AS braid_1 FROM braid_people WHERE id > 1 ORDER BY id
-- a star beside a hidden column
SELECT braid_people.*, name AS braid_1 FROM braid_people
-- ilike under a row limit
SELECT id, CASE WHEN amount < 0 THEN 1 WHEN NOT (amount < 0) THEN 0 END AS braid_1, name AS braid_2 FROM braid_people ORDER BY id
-- parts by a number
SELECT id FROM braid_people p WHERE (p."AMOUNT" < DECIMAL '32.67' OR p."AMOUNT" IS NULL)
SELECT id FROM braid_people p WHERE p."AMOUNT" >= DECIMAL '32.67' AND p."AMOUNT" < DECIMAL '66.33'
SELECT id FROM braid_people p WHERE p."AMOUNT" >= DECIMAL '66.33'
-- parts by a date, merged under a row limit
SELECT id, id AS braid_1 FROM braid_people WHERE (braid_people."BORN" < DATE '1980-05-16' OR braid_people."BORN" IS NULL) ORDER BY id DESC LIMIT 2
SELECT id, id AS braid_1 FROM braid_people WHERE braid_people."BORN" >= DATE '1980-05-16' AND braid_people."BORN" < DATE '1990-04-26' ORDER BY id DESC LIMIT 2
SELECT id, id AS braid_1 FROM braid_people WHERE braid_people."BORN" >= DATE '1990-04-26' ORDER BY id DESC LIMIT 2
-- a join and its aggregate
SELECT t1.c0 AS c0, t1.c1 AS c1, t1.c2 AS c2 FROM (SELECT t2."ID" AS c0, count(*) AS c1, sum(CAST(t3."AMOUNT" AS DECIMAL(38, 2))) AS c2 FROM "PUBLIC"."BRAID_PEOPLE" t2 INNER JOIN "PUBLIC"."BRAID_PEOPLE" t3 ON (t3."BOSS" = t2."ID") WHERE (t3."ID" < 6) AND (t3."AMOUNT" <> DECIMAL '7.25') GROUP BY t2."ID") t1
-- dates
SELECT t1."ID" AS c0 FROM "PUBLIC"."BRAID_PEOPLE" t1 WHERE (((DATE '1990-02-02' <= t1."BORN") AND (t1."BORN" <= DATE '1991-03-02')) OR (t1."BORN" IS NULL))
-- an outer join
SELECT t1."ID" AS c0, t2."ID" AS c1 FROM "PUBLIC"."BRAID_PEOPLE" t1 LEFT JOIN "PUBLIC"."BRAID_PEOPLE" t2 ON (t2."ID" = t1."BOSS") AND (1 < t2."ID") WHERE (t1."ID" IN (2, 4))
-- the first rows in order
SELECT t1."ID" AS c0, t1."AMOUNT" AS c1 FROM "PUBLIC"."BRAID_PEOPLE" t1 ORDER BY CASE WHEN t1."AMOUNT" IS NULL THEN 1 ELSE 0 END DESC, t1."AMOUNT" DESC LIMIT 2
-- text, which the source may compare loosely
SELECT t1."ID" AS c0, t1."NAME" AS c1 FROM "PUBLIC"."BRAID_PEOPLE" t1 WHERE (t1."NAME" = 'John')
-- times, which the source compares by the day
SELECT t1."ID" AS c0, CAST(t1."SEEN" AS varchar) AS c1 FROM "PUBLIC"."BRAID_PEOPLE" t1 WHERE (t1."SEEN" >= DATE '2025-04-29')
-- keys from another source
SELECT t1."ID" AS c0, t1."NAME" AS c1, CAST(t1."BORN" AS varchar) AS c2 FROM "PUBLIC"."BRAID_PEOPLE" t1

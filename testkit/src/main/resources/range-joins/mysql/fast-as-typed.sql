-- Range joins that the server runs well by itself, through an index, a hash or an early exit.

-- name: index-on-the-points
SELECT i.id, e.id, e.bytes FROM incidents i JOIN indexed e ON e.ts BETWEEN i.t0 AND i.t1;

-- name: index-on-the-points-grouped
SELECT i.id, count(*) FROM incidents i JOIN indexed e ON e.ts BETWEEN i.t0 AND i.t1 GROUP BY 1;

-- name: exists-in-overlapping-ranges
SELECT count(*) FROM `usage` u WHERE u.id < 600000 AND EXISTS (SELECT 1 FROM contracts c WHERE u.ts BETWEEN c.t0 AND c.t1);

-- name: key-and-overlapping-ranges
SELECT count(*) FROM `usage` u JOIN contracts c ON c.account % 1500 = u.account % 1500 AND u.ts BETWEEN c.t0 AND c.t1 WHERE u.id < 900000;

-- Range joins that are written as something else. Each takes minutes to hours as typed.

-- name: latest-by-not-exists
SELECT sum(h.amount * r.rate) FROM hits h JOIN rates r ON r.since <= h.ts
WHERE NOT EXISTS (SELECT 1 FROM rates q WHERE q.since <= h.ts AND q.since > r.since);

-- name: latest-by-anti-join
SELECT sum(h.amount * r.rate) FROM hits h JOIN rates r ON r.currency = h.id % 3 AND r.since <= h.ts
LEFT JOIN rates q ON q.currency = r.currency AND q.since <= h.ts AND q.since > r.since WHERE q.since IS NULL;

-- name: latest-by-rank
SELECT sum(rate) FROM (
  SELECT r.rate, rank() OVER (PARTITION BY h.id ORDER BY r.since DESC) AS place FROM hits h JOIN rates r ON r.since <= h.ts
) ranked WHERE place = 1;

-- name: closest-on-either-side
SELECT sum((SELECT r.rate FROM rates r ORDER BY abs(extract(epoch FROM r.since - h.ts)), r.since LIMIT 1)) FROM hits h;

-- name: running-total
SELECT max((SELECT sum(r.rate) FROM rates r WHERE r.since <= h.ts)) FROM hits h;

-- name: running-count-of-each-account
SELECT sum((SELECT count(*) FROM usage e WHERE e.account = u.account AND e.ts <= u.ts)) FROM usage u;

-- name: network-by-mask
SELECT n.country, count(*) FROM hits h JOIN subnets n ON (h.ip & n.mask) = n.base GROUP BY 1;

-- name: network-by-shift
SELECT n.country, count(*) FROM hits h JOIN subnets n ON h.ip >> n.free = n.base >> n.free GROUP BY 1;

-- name: row-between-rows
SELECT g.country, count(*) FROM hits h JOIN geo g ON (h.ip, h.id) >= (g.ipstart, 0) AND (h.ip, h.id) < (g.ipend + 1, 0) GROUP BY 1;

-- name: previous-by-row
SELECT sum((SELECT r.rate FROM rates r WHERE (r.since, r.currency) < (h.ts, h.bytes) ORDER BY r.since DESC, r.currency DESC LIMIT 1)) FROM hits h;

-- name: open-end-is-the-point
SELECT count(*) FROM hits h JOIN shifts s ON h.ts >= s.t0 AND h.ts <= coalesce(s.t1, h.ts);

-- name: either-of-two-points
SELECT g.country, count(*) FROM flows f JOIN geo g ON f.src BETWEEN g.ipstart AND g.ipend OR f.dst BETWEEN g.ipstart AND g.ipend GROUP BY 1;

-- name: rollup-with-distinct-counts
SELECT g.country, count(DISTINCT h.ip), count(DISTINCT h.url) FROM hits h JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend
GROUP BY ROLLUP (g.country);

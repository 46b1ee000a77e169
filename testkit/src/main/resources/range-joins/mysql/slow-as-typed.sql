-- Range joins as people write them. Each takes minutes to hours as typed. A statement that writes makes the table `result`.

-- name: inside-a-view
SELECT country, COUNT(*) FROM located GROUP BY 1;

-- name: create-table-as
CREATE TEMPORARY TABLE result AS SELECT g.country, COUNT(*) AS n FROM hits h JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend GROUP BY 1;

-- name: with-query-named-final
WITH final AS (SELECT g.country, COUNT(*) AS n FROM hits h JOIN geo g ON h.ip BETWEEN g.ipstart AND g.ipend GROUP BY 1) SELECT * FROM final;

-- name: column-named-uuid-in-where
SELECT g.country, COUNT(*) FROM calls c JOIN geo g ON c.ip BETWEEN g.ipstart AND g.ipend
WHERE uuid = '00000000-0000-0000-0000-000000000001' GROUP BY 1;

-- name: deterministic-function-of-the-user
SELECT g.country, COUNT(*) FROM visits v JOIN geo g ON ip_number(v.addr) BETWEEN g.ipstart AND g.ipend GROUP BY 1;

-- name: address-in-binary-bounds
SELECT z.country, COUNT(*) FROM visits v JOIN zones z ON INET6_ATON(v.addr) BETWEEN z.first_ip AND z.last_ip GROUP BY 1;

-- name: overlap-by-greatest-and-least
SELECT COUNT(*) FROM hits h JOIN shifts s ON GREATEST(h.ts, s.t0) < LEAST(h.ts + INTERVAL 1 SECOND, s.t1);

-- name: open-end-is-now
SELECT COUNT(*) FROM hits h JOIN shifts s ON h.ts >= s.t0 AND h.ts < COALESCE(s.t1, NOW());

-- name: open-end-is-a-string
SELECT COUNT(*) FROM hits h JOIN shifts s ON h.ts >= s.t0 AND h.ts < COALESCE(s.t1, '9999-12-31');

-- name: band-with-abs
SELECT COUNT(*) FROM hits h JOIN geo g ON ABS(h.ip - g.ipstart) <= 5;

-- name: band-with-timestampdiff
SELECT COUNT(*) FROM hits h JOIN shifts s ON TIMESTAMPDIFF(SECOND, s.t0, h.ts) BETWEEN 0 AND 10;

-- name: as-of-scalar-subquery
SELECT SUM(h.amount * (SELECT r.rate FROM rates r WHERE r.since <= h.ts ORDER BY r.since DESC LIMIT 1)) FROM hits h;

-- name: as-of-with-key-and-max
SELECT SUM(h.amount * r.rate) FROM hits h JOIN rates r
  ON r.currency = h.id % 3 AND r.since = (SELECT MAX(p.since) FROM rates p WHERE p.currency = h.id % 3 AND p.since <= h.ts);

-- name: active-on-each-day
SELECT d, COUNT(s.id) FROM days LEFT JOIN subscriptions s ON d >= s.started AND (s.ended IS NULL OR d < s.ended) GROUP BY 1;

-- name: text-bounds
SELECT b.country, COUNT(*) FROM cards c JOIN bins b ON c.pan BETWEEN b.lo AND b.hi GROUP BY 1;

-- name: prefix-with-like
SELECT p.country, COUNT(*) FROM calls c JOIN prefixes p ON c.dialled LIKE CONCAT(p.prefix, '%') GROUP BY 1;

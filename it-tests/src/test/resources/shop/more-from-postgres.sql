-- More queries on the PostgreSQL connection, each for a way in which pushdown could go wrong.

-- name: filter-under-outer-join
SELECT c.customer_id, u.plan FROM dim_customer c LEFT JOIN app.shop.users u ON u.id = c.customer_id WHERE u.plan = 'pro' OR u.id IS NULL;

-- name: anti-join-by-null
SELECT count(*) FROM dim_customer c LEFT JOIN app.shop.users u ON u.id = c.customer_id AND u.country = 'DE' WHERE u.id IS NULL;

-- name: condition-on-kept-side
SELECT u.id, c.segment FROM app.shop.users u LEFT JOIN dim_customer c ON c.customer_id = u.id AND u.country = 'FR' AND c.segment = 'smb' WHERE u.id < 30;

-- name: coalesce-of-optional
SELECT count(*) FROM dim_customer c LEFT JOIN app.shop.users u ON u.id = c.customer_id + 900 WHERE coalesce(u.country, 'US') = 'US';

-- name: full-join-using
SELECT id, count(*) FROM (SELECT customer_id AS id FROM dim_customer WHERE customer_id > 20) c FULL JOIN app.shop.users u USING (id) WHERE id < 30 GROUP BY 1;

-- name: left-join-using-as-key
SELECT count(*) FROM (SELECT id FROM app.shop.users LEFT JOIN app.shop.categories USING (id) WHERE id < 99) x JOIN app.shop.orders o ON o.user_id = x.id;

-- name: dbt-style
WITH users AS (SELECT * FROM app.shop.users), orders AS (SELECT * FROM fact_orders),
final AS (SELECT users.id, users.email, orders.amount FROM users JOIN orders ON orders.customer_id = users.id WHERE users.id = 42) SELECT * FROM final;

-- name: with-used-twice
WITH u AS (SELECT id, referred_by, country FROM app.shop.users) SELECT a.id, b.id FROM u a JOIN u b ON b.id = a.referred_by WHERE a.country = 'DE' AND b.id < 40;

-- name: filter-above-limit
SELECT x.id FROM (SELECT id, country FROM app.shop.users ORDER BY id DESC LIMIT 7) x JOIN dim_customer c ON c.customer_id = x.id WHERE x.country = 'US';

-- name: filter-above-window
SELECT id, n FROM (SELECT id, country, row_number() OVER (ORDER BY id) AS n FROM app.shop.users) x WHERE country = 'GB' AND id < 30;

-- name: filter-above-rollup
SELECT * FROM (SELECT status, count(*) FROM app.shop.orders GROUP BY ROLLUP (status)) x WHERE status IS NULL OR status = 'paid';

-- name: keys-into-groups
SELECT c.full_name, q.n, q.mean FROM dim_customer c JOIN (SELECT user_id, count(*) AS n, avg(total_cents) AS mean FROM app.shop.orders GROUP BY user_id) q ON q.user_id = c.customer_id WHERE c.customer_id IN (3, 4);

-- name: unnamed-aggregates
SELECT q.count, q.sum, q.max FROM (SELECT count(*), sum(total_cents)::bigint, max(created_at) FROM app.shop.orders WHERE total_cents > 900) q, "SalesTarget" LIMIT 1;

-- name: aggregate-of-no-rows
SELECT count(*), count(coupon), sum(total_cents), avg(total_cents), min(created_at), to_hex(count(*)) FROM app.shop.orders WHERE id < 0;

-- name: regrouped-by-function
SELECT initcap(status), left(coupon, 2), count(*), round(avg(total_cents), 3), count(DISTINCT user_id % 7), max(coupon) FROM app.shop.orders GROUP BY 1, 2 HAVING sum(total_cents) > 0 ORDER BY 1, 2;

-- name: grouped-by-month
SELECT extract(year FROM created_at) AS y, extract(month FROM created_at), created_at::date, sum(total_cents), 100.0 * count(*) / sum(count(*)) OVER () FROM app.shop.orders GROUP BY 1, 2, 3;

-- name: month-beside-day
SELECT extract(month FROM created_at), count(DISTINCT created_at) FROM app.shop.orders GROUP BY extract(month FROM created_at);

-- name: sum-of-mixed-scales
SELECT category_id, sum(CASE WHEN id > 190 THEN price ELSE 0 END), avg(CASE WHEN id > 195 THEN price ELSE 1.5 END), sum(price) FILTER (WHERE id < 9) FROM app.shop.products GROUP BY 1;

-- name: mixed-scales-across
SELECT u.plan, sum(CASE WHEN u.plan = 'pro' THEN o.tax ELSE 0 END) / sum(o.tax), avg(o.quantity), count(*) FROM fact_orders o JOIN app.shop.users u ON u.id = o.customer_id GROUP BY 1;

-- name: join-within-catalog
SELECT p.name, c.name, to_char(p.price, '999D99') FROM app.shop.products p JOIN app.shop.categories c ON c.id = p.category_id WHERE c.parent_id = 2 ORDER BY p.id LIMIT 5 OFFSET 2;

-- name: outer-join-within-catalog
SELECT c.id, count(p.id), string_agg(DISTINCT p.launched::text, ',') FROM app.shop.categories c LEFT JOIN app.shop.products p ON p.category_id = c.id AND p.price > 140 GROUP BY c.id;

-- name: stddev-needs-rows
SELECT status, stddev(total_cents), count(*), sum(total_cents) FROM app.shop.orders GROUP BY status;

-- name: group-by-catalogs-key
SELECT u.id, u.email, u.country, count(o.order_id) FROM app.shop.users u LEFT JOIN fact_orders o ON o.customer_id = u.id WHERE u.id < 9 GROUP BY u.id ORDER BY u.email;

-- name: star-by-catalogs-key
SELECT k.*, count(*) FROM app.shop.categories k JOIN fact_orders o ON o.product_id = k.id GROUP BY k.id;

-- name: not-grouped
SELECT u.email, count(*) FROM app.shop.users u JOIN fact_orders o ON o.customer_id = u.id GROUP BY u.country;

-- name: correlated-into-catalog
SELECT c.customer_id, (SELECT to_char(max(o.created_at), 'YYYY-MM-DD') FROM app.shop.orders o WHERE o.user_id = c.customer_id) FROM dim_customer c;

-- name: correlated-by-text
SELECT c.customer_id, (SELECT count(*) FROM app.shop."SupportTicket" t WHERE t."requesterEmail" = c.full_name) + (SELECT count(*) FROM app.shop.users u WHERE u.email = c.email::text AND u.id < 50) FROM dim_customer c WHERE c.customer_id < 99;

-- name: lateral-into-catalog
SELECT c.customer_id, l.* FROM dim_customer c, LATERAL (SELECT id, total_cents FROM app.shop.orders WHERE user_id = c.customer_id ORDER BY created_at DESC LIMIT 2) l WHERE c.segment = 'mid';

-- name: not-in-with-nulls
SELECT count(*) FROM dim_customer WHERE customer_id < 40 AND customer_id NOT IN (SELECT referred_by FROM app.shop.users);

-- name: in-and-exists
SELECT u.id FROM app.shop.users u WHERE u.id IN (SELECT customer_id FROM fact_orders WHERE order_id < 40) AND EXISTS (SELECT 1 FROM dim_customer c WHERE c.customer_id = u.id AND c.tags @> '{vip}');

-- name: exists-with-aggregate
SELECT count(*) FROM app.shop.users u WHERE EXISTS (SELECT count(*) FROM dim_customer c WHERE c.customer_id = u.id AND c.customer_id = 5);

-- name: in-a-limited-list
SELECT customer_id FROM dim_customer WHERE customer_id > 2 AND customer_id < 9 AND customer_id IN (SELECT id FROM app.shop.users ORDER BY id LIMIT 4);

-- name: one-users-events
SELECT e.name, e.occurred_at FROM events e JOIN app.shop.users u ON u.uuid::uuid = e.user_uuid WHERE u.email = 'user14@example.test';

-- name: keys-through-own-join
SELECT a.id, a.status FROM dim_customer c JOIN fact_orders f ON f.customer_id = c.customer_id JOIN app.shop.orders a ON a.id = f.order_id WHERE c.email = 'USER11@example.test';

-- name: either-side
SELECT u.id, c.customer_id FROM app.shop.users u JOIN dim_customer c ON c.customer_id = u.id + 1 WHERE (u.country = 'US' AND c.segment = 'mid' AND u.id < 60) OR (u.id = 7 AND c.segment <> '');

-- name: relative-to-now
SELECT count(*) FROM app.shop.users u JOIN dim_customer c ON c.customer_id = u.id WHERE u.updated_at < now() - interval '1 day' AND u.created_at >= date_trunc('year', current_date) - interval '90 years' AND u.birth_date > make_date(1971, 2, 3);

-- name: instants
SELECT id, updated_at, updated_at::date FROM app.shop.users WHERE updated_at BETWEEN '2024-02-02 03:00+02' AND '2024-02-02 09:00' ORDER BY 1;

-- name: union-of-both
SELECT country, 'app' AS origin FROM app.shop.users WHERE id < 4 UNION SELECT country, 'dw' FROM dim_customer WHERE customer_id < 3 ORDER BY 2, 1 LIMIT 4;

-- name: limit-of-a-union
SELECT id FROM app.shop.categories UNION ALL SELECT id FROM app.shop.products ORDER BY id DESC LIMIT 3;

-- name: row-as-value
SELECT to_jsonb(k) FROM app.shop.categories k WHERE k.id < 3;

-- name: renamed-columns
SELECT a, c FROM app.shop.categories AS k(a, b, c) WHERE a BETWEEN 2 AND 4 AND b IS NULL;

-- name: fully-qualified-columns
SELECT app.shop.categories.name, shop.categories.id FROM app.shop.categories, "SalesTarget" t WHERE app.shop.categories.id = 3 LIMIT 1;

-- name: question-mark-operator
SELECT u.id FROM app.shop.users u JOIN dim_customer c ON c.customer_id = u.id WHERE c.traits ? 'score' AND c.customer_id < 4 AND u.email NOT LIKE '%?%';

-- name: jdbc-escapes
SELECT {fn ucase(u.email)}, {fn year(u.created_at)} FROM {oj app.shop.users u LEFT OUTER JOIN dim_customer c ON c.customer_id = u.id} WHERE u.created_at < {ts '2024-01-01 02:00:00'} AND u.email LIKE 'user!1%' {escape '!'};

-- name: tools-probe
SELECT * FROM (SELECT u.plan, count(*) FROM app.shop.users u JOIN fact_orders o ON o.customer_id = u.id GROUP BY 1) t WHERE 1 = 0;

-- name: nested-joins-unbracketed
SELECT count(*), count(u.id) FROM dim_customer c LEFT JOIN app.shop.users u JOIN app.shop.categories k ON k.id = u.id AND k.parent_id > 2 ON u.id = c.customer_id;

-- name: own-function
SELECT fiscal_year(updated_at), count(*) FROM app.shop.users GROUP BY 1;

-- name: grouping-sets
SELECT status, coupon, grouping(status, coupon), count(*), avg(total_cents) FROM app.shop.orders GROUP BY GROUPING SETS ((status), (coupon), ());

-- name: distinct-values
SELECT DISTINCT upper(coupon) FROM app.shop.orders ORDER BY 1;

-- name: alias-like-a-column
SELECT sum(total_cents) AS total_cents, status AS coupon FROM app.shop.orders GROUP BY status ORDER BY total_cents, coupon;

-- name: floats-and-sets
SELECT weight, weight * 2, flags, launched FROM app.shop.products WHERE weight IN (0.1, 0.3) OR weight > 19.85;

-- name: no-such-column
SELECT u.nmae FROM app.shop.users u, dim_customer;

-- name: division-by-zero
SELECT 1 / (u.id - 3) FROM app.shop.users u JOIN dim_customer c ON c.customer_id = u.id;

-- name: whole-numbers-overflow
SELECT sum(o.total_cents * 200000) FROM app.shop.orders o JOIN dim_customer c ON c.customer_id = o.user_id;

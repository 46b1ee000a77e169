-- More queries on the MySQL connection, each for a way in which pushdown could go wrong.

-- name: text-ignores-case
SELECT c.customer_id FROM dw.public.dim_customer c JOIN users u ON u.id = c.customer_id WHERE c.segment = 'SMB' AND c.country IN ('us', 'De') AND c.full_name LIKE 'PERSON 1_';

-- name: text-not-equal
SELECT COUNT(*) FROM dw.public.dim_customer c WHERE c.segment <> 'SMB' AND c.full_name > 'person 5' AND NOT c.country = 'us';

-- name: join-on-mail
SELECT t.ticketId, c.customer_id FROM SupportTicket t JOIN dw.public.dim_customer c ON c.email = t.requesterEmail WHERE t.ticketId < 40;

-- name: join-on-name
SELECT u.id, c.segment FROM users u JOIN dw.public.dim_customer c ON c.full_name = CONCAT(UPPER(u.firstName), ' ', u.lastName) WHERE u.id < 12;

-- name: one-users-events
SELECT e.name, e.occurred_at FROM users u JOIN dw.public.events e ON e.user_uuid = u.uuid WHERE u.id = 14;

-- name: uuid-in-capitals
SELECT customer_id FROM dw.public.dim_customer WHERE public_id = UPPER(INSERT(INSERT(INSERT(INSERT(LEFT(SHA2('u7', 256), 32), 9, 0, '-'), 14, 0, '-'), 19, 0, '-'), 24, 0, '-'));

-- name: averages-at-source
SELECT currency, status, COUNT(*), AVG(quantity), AVG(tax) * 3, SUM(amount), MIN(order_id), SUM(tax) / SUM(quantity) FROM dw.public.fact_orders GROUP BY currency, status;

-- name: with-rollup
SELECT segment, COUNT(*), MAX(customer_id) FROM dw.public.dim_customer GROUP BY segment WITH ROLLUP;

-- name: enum-sorts-by-place
SELECT DISTINCT status FROM dw.public.fact_orders ORDER BY status;

-- name: enum-compares-as-text
SELECT status, COUNT(*) FROM dw.public.fact_orders WHERE status > 'paid' GROUP BY 1 ORDER BY 1 DESC;

-- name: big-products
SELECT SUM(quantity * 2000000000), SUM(-quantity) FROM dw.public.fact_orders WHERE quantity * 1000000000 > 1;

-- name: number-as-string
SELECT COUNT(*) FROM dw.public.fact_orders WHERE quantity = '2abc' OR product_id = '3.0' OR product_id = 4e0;

-- name: true-quotient
SELECT COUNT(*) FROM dw.public.fact_orders WHERE quantity / 2 = 1.5 OR tax < 1 / 3;

-- name: date-against-time
SELECT `Country`, `Month`, TargetAmount, Weight FROM dw.public.`SalesTarget` WHERE `Month` >= '2024-03-01 10:00:00' AND `Month` < DATE_ADD('2024-04-01', INTERVAL 1 MONTH);

-- name: instants-in-session-zone
SELECT order_id, ordered_at, HOUR(ordered_at) FROM dw.public.fact_orders WHERE ordered_at BETWEEN '2024-01-02 00:00:00' AND '2024-01-02 00:30:00';

-- name: relative-to-now
SELECT COUNT(*) FROM dw.public.fx_rates WHERE valid_to < CURDATE() + INTERVAL 50 YEAR AND valid_from > NOW() - INTERVAL 80 YEAR;

-- name: by-year
SELECT YEAR(valid_from), MONTH(valid_from) AS m, SUM(rate) FROM dw.public.fx_rates GROUP BY YEAR(valid_from), m;

-- name: nulls-come-first
SELECT o.order_id, u.referred_by FROM dw.public.fact_orders o JOIN users u ON u.id = o.customer_id ORDER BY u.referred_by, o.order_id LIMIT 4;

-- name: top-rows-at-source
SELECT order_id, FORMAT(amount, 1) FROM dw.public.fact_orders WHERE quantity = 2 ORDER BY tax DESC, order_id LIMIT 2, 3;

-- name: exact-everywhere
SELECT u.id, u.email, u.created_at, u.is_active, COUNT(*), SUM(o.tax * o.quantity), MAX(u.birth_date), o.quantity > 2 FROM users u JOIN dw.public.fact_orders o ON o.customer_id = u.id WHERE u.is_active AND u.id < 30 GROUP BY u.id, o.quantity;

-- name: exact-rows
SELECT t.ticketId, t.openedAt, t.closedAt, t.priority, c.country, c.public_id, c.segment, CASE WHEN t.priority > 1 THEN s.mrr ELSE 0 END FROM SupportTicket t JOIN dw.public.dim_customer c ON c.customer_id = t.userId JOIN subscriptions s ON s.id = t.ticketId WHERE t.ticketId < 25;

-- name: exact-groups
SELECT s.started_on, COUNT(*), SUM(o.tax), SUM(o.quantity) FROM subscriptions s JOIN dw.public.fact_orders o ON o.customer_id = s.user_id WHERE s.id < 50 GROUP BY s.started_on ORDER BY 1;

-- name: json-field
SELECT JSON_UNQUOTE(JSON_EXTRACT(e.props, '$.device')) AS device, COUNT(*) FROM dw.public.events e WHERE e.name = 'cart' GROUP BY 1;

-- name: subquery-as-item
SELECT u.id, (SELECT COUNT(*) FROM dw.public.fact_orders o WHERE o.customer_id = u.id) AS n FROM users u;

-- name: with-used-twice
WITH c AS (SELECT customer_id, segment FROM dw.public.dim_customer WHERE full_name <> '') SELECT COUNT(*) FROM c a JOIN c b ON b.customer_id = a.customer_id + 1 JOIN users u ON u.id = a.customer_id WHERE a.segment = 'mid';

-- name: two-catalog-tables
SELECT u.plan, COUNT(DISTINCT c.segment), COUNT(*) FROM users u JOIN dw.public.dim_customer c ON c.customer_id = u.id JOIN dw.public.events e ON e.user_uuid = c.public_id WHERE e.name LIKE '%a%' GROUP BY 1;

-- name: group-by-catalogs-key
SELECT c.customer_id, c.full_name, COUNT(*) FROM dw.public.dim_customer c JOIN orders o ON o.user_id = c.customer_id WHERE c.customer_id < 9 GROUP BY c.customer_id;

-- name: key-through-equality
SELECT o.user_id, c.full_name, COUNT(*) FROM orders o JOIN dw.public.dim_customer c ON c.customer_id = o.user_id WHERE o.id < 9 GROUP BY o.user_id;

-- name: window-over-both
SELECT o.order_id, RANK() OVER (PARTITION BY u.plan ORDER BY o.amount DESC, o.order_id) FROM dw.public.fact_orders o STRAIGHT_JOIN users u ON u.id = o.customer_id WHERE o.order_id < 20;

-- name: or-by-pipes
SELECT COUNT(*) FROM dw.public.fact_orders WHERE quantity = 1 || quantity = 2 AND product_id < 9 XOR order_id < 5;

-- name: not-exists
SELECT u.id FROM users u WHERE NOT EXISTS (SELECT * FROM dw.public.dim_customer c WHERE c.customer_id = u.id);

-- name: executable-comment
SELECT /*! STRAIGHT_JOIN */ COUNT(*) FROM users u JOIN dw.public.dim_customer c ON c.customer_id = u.id WHERE c.country = 'us';

-- name: no-such-column
SELECT c.nmae FROM dw.public.dim_customer c, users;

-- name: averages-as-they-are
SELECT currency, AVG(quantity), AVG(tax) AS mean FROM dw.public.fact_orders GROUP BY currency;

-- name: above-the-average
SELECT (SELECT AVG(tax) FROM dw.public.fact_orders) * 1000, (SELECT AVG(quantity) FROM dw.public.fact_orders WHERE status = 'paid') * 1000;

# Questions on tests/shop.py. Each `right` query must give `rows` at the first try, and each `wrong` one must be
# sent back with that check. In the SQL, LINES is order lines joined to their order and store, and NET their revenue.

- question: East revenue in April from loyal customers
  uses: [orders.customer_id]
  rows: [[200]]
  right:
    - SELECT NET FROM LINES WHERE PAID AND APRIL AND s.region = '华东' AND o.customer_id > 0
    - SELECT SUM(-0 + l.quantity * l.price - l.discount) FROM LINES WHERE PAID AND s.region IN ('华东') AND o.customer_id > 0 AND DATE(o.ordered_at) BETWEEN '2026-04-01' AND '2026-04-30'
    - WITH x AS (SELECT l.price * l.quantity - l.discount AS v, s.region r, o.customer_id c FROM LINES WHERE PAID AND APRIL) SELECT SUM(v) FROM x WHERE r = '华东' AND c > 0
    - SELECT SUM(CASE WHEN s.region = '华东' AND PAID THEN l.price * l.quantity - l.discount ELSE 0 END) FROM LINES WHERE APRIL AND o.customer_id > 0
    - SELECT SUM(v) FROM (SELECT o.customer_id, NET AS v FROM LINES WHERE PAID AND APRIL AND s.region = '华东' GROUP BY 1) t
  wrong:
    constraint:
      - SELECT NET FROM LINES WHERE PAID AND APRIL
      - SELECT NET FROM LINES WHERE PAID AND APRIL /* s.region = '华东' */
      - SELECT NET, '华东' FROM LINES WHERE PAID AND APRIL
      - SELECT NET FROM LINES WHERE PAID AND APRIL AND (s.region = '华东' OR 1 = 1)
      - SELECT NET FROM LINES WHERE PAID AND APRIL AND s.region <> '华东'
      - SELECT NET FROM LINES WHERE PAID AND APRIL AND s.region IN ('华东', '华南')
      - SELECT NET FROM LINES WHERE PAID AND APRIL AND s.region = 'East'
      - SELECT NET FROM LINES WHERE PAID AND APRIL AND s.city = '华东'
      - SELECT NET FROM LINES AND s.region = '华东' WHERE PAID AND APRIL
      - WITH unused AS (SELECT id FROM stores WHERE region = '华东') SELECT NET FROM LINES WHERE PAID AND APRIL
      - SELECT NET FROM LINES WHERE PAID AND s.region = '华东'
      - SELECT NET FROM LINES WHERE PAID AND s.region = '华东' AND o.ordered_at >= '2026-04-01'
      - SELECT NET FROM LINES WHERE PAID AND s.region = '华东' AND o.ordered_at BETWEEN '2026-04-01' AND '2026-04-30'
      - SELECT NET FROM LINES WHERE PAID AND s.region = '华东' AND o.ordered_at >= '2026-04-01' AND o.ordered_at <= '2026-04-30 23:59:59'
      - SELECT NET FROM LINES WHERE PAID AND s.region = '华东' AND o.ordered_at > '2026-04-01' AND o.ordered_at < '2026-05-01'
      - SELECT NET FROM LINES WHERE PAID AND s.region = '华东' AND strftime('%m', o.ordered_at) = '04'
    date:
      - SELECT NET FROM LINES WHERE PAID AND s.region = '华东' AND o.ordered_at >= '2024-04-01' AND o.ordered_at < '2024-05-01'
      - SELECT NET FROM LINES WHERE PAID AND s.region = '华东' AND APRIL AND o.ordered_at > DATE('now', '-1 month')
    caliber:
      - SELECT NET FROM LINES WHERE APRIL AND s.region = '华东'
      - SELECT NET FROM LINES WHERE APRIL AND s.region = '华东' AND o.status <> 'cancelled'
      - SELECT NET FROM LINES WHERE APRIL AND s.region = '华东' OR PAID
      - SELECT SUM(l.price * l.quantity) FROM LINES WHERE PAID AND APRIL AND s.region = '华东'
      - SELECT AVG(l.price * l.quantity - l.discount) FROM LINES WHERE PAID AND APRIL AND s.region = '华东'
      - SELECT SUM(l.price) * SUM(l.quantity) - SUM(l.discount) FROM LINES WHERE PAID AND APRIL AND s.region = '华东'
    arithmetic:
      - SELECT NET * 1.13 FROM LINES WHERE PAID AND APRIL AND s.region = '华东' AND o.customer_id > 0
      - SELECT NET / 10000.0 FROM LINES WHERE PAID AND APRIL AND s.region = '华东' AND o.customer_id > 0
    fan-out:
      - SELECT NET FROM LINES JOIN orders again ON again.customer_id = o.customer_id WHERE PAID AND APRIL AND s.region = '华东'
      - SELECT NET FROM LINES, products WHERE PAID AND APRIL AND s.region = '华东'
    join:
      - SELECT NET FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN stores s ON s.id = o.customer_id WHERE PAID AND APRIL AND s.region = '华东'
    invented:
      - SELECT NET FROM LINES WHERE PAID AND APRIL AND s.region = '华东' AND o.customer_id > 0 AND o.channel = 1
    words:
      - SELECT NET FROM LINES WHERE PAID AND APRIL AND s.region = '华东'
    no-table: [SELECT 200, SELECT 200 FROM orders]
    NOT_FOUND: [SELECT SUM(amount) FROM orders, SELECT 1 FROM sales]
    PARSE_ERROR: [SELECT FROM WHERE (]
    NOT_READ_ONLY: [DELETE FROM orders]

- question: order count excluding South in April, for loyal customers
  uses: [orders]
  rows: [[3]]
  right:
    - SELECT COUNT(*) FROM ORDERS WHERE PAID AND APRIL AND (s.region IS NULL OR s.region <> '华南')
    - SELECT COUNT(o.id) FROM ORDERS WHERE PAID AND APRIL AND COALESCE(s.region, '') <> '华南'
    - SELECT COUNT(DISTINCT l.order_id) FROM LINES WHERE PAID AND APRIL AND (s.region IS NULL OR s.region NOT IN ('华南'))
  wrong:
    constraint:
      - SELECT COUNT(*) FROM ORDERS WHERE PAID AND APRIL AND s.region <> '华南'
      - SELECT COUNT(*) FROM ORDERS WHERE PAID AND APRIL AND s.region = '华南'
    caliber:
      - SELECT COUNT(*) FROM LINES WHERE PAID AND APRIL AND (s.region IS NULL OR s.region <> '华南')
      - SELECT COUNT(o.customer_id) FROM ORDERS WHERE PAID AND APRIL AND (s.region IS NULL OR s.region <> '华南')
    join:
      - SELECT COUNT(*) FROM orders o JOIN stores s ON s.id = o.store_id WHERE PAID AND APRIL AND (s.region IS NULL OR s.region <> '华南')
    existence:
      - SELECT COUNT(*) FROM ORDERS WHERE PAID AND APRIL AND (s.region IS NULL OR s.region <> '华南') AND o.is_deleted = 1

- question: 4月各大区的客单价，只看正经单
  uses: [orders.status]
  rows: [[null, 10.0], [华东, 100.0], [华南, 45.0]]
  right:
    - SELECT s.region, 1.0 * NET / NULLIF(COUNT(DISTINCT o.id), 0) FROM LINES WHERE PAID AND APRIL GROUP BY 1 ORDER BY 1
  wrong:
    arithmetic:
      - SELECT s.region, NET / COUNT(DISTINCT o.id) FROM LINES WHERE PAID AND APRIL GROUP BY 1
      - SELECT s.region, 1.0 * NET / COUNT(DISTINCT o.id) FROM LINES WHERE PAID AND APRIL
    caliber:
      - SELECT s.region, 1.0 * NET / COUNT(*) FROM LINES WHERE PAID AND APRIL GROUP BY 1
      - SELECT s.region, 1.0 * COUNT(DISTINCT o.id) / NET FROM LINES WHERE PAID AND APRIL GROUP BY 1
    shape:
      - SELECT 1.0 * NET / COUNT(DISTINCT o.id) FROM LINES WHERE PAID AND APRIL
      - SELECT s.region, 1.0 * NET / COUNT(DISTINCT o.id) FROM LINES WHERE PAID AND APRIL GROUP BY 1 ORDER BY 1 LIMIT 100
      - SELECT s.region, s.city, 1.0 * NET / COUNT(DISTINCT o.id) FROM LINES WHERE PAID AND APRIL GROUP BY 1, 2
    join:
      - SELECT s.region, 1.0 * NET / COUNT(DISTINCT o.id) FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN stores s ON s.id = o.store_id WHERE PAID AND APRIL GROUP BY 1
    constraint:
      - SELECT s.region, 1.0 * NET / (SELECT COUNT(*) FROM orders WHERE status = 'paid') FROM LINES WHERE PAID AND APRIL GROUP BY 1

- question: top 2 baskets by revenue
  uses: [orders.id]
  rows: [[4, 130], [1, 100]]
  right:
    - SELECT o.id, NET AS v FROM LINES WHERE PAID GROUP BY o.id ORDER BY v DESC LIMIT 2
    - SELECT id, v FROM (SELECT o.id, NET AS v, RANK() OVER (ORDER BY NET DESC) AS r FROM LINES WHERE PAID GROUP BY o.id) t WHERE r <= 2
  wrong:
    shape:
      - SELECT o.id, NET AS v FROM LINES WHERE PAID GROUP BY o.id ORDER BY v LIMIT 2
      - SELECT o.id, NET AS v FROM LINES WHERE PAID GROUP BY o.id ORDER BY v DESC LIMIT 5
      - SELECT o.id, NET AS v FROM LINES WHERE PAID GROUP BY o.id ORDER BY o.id DESC LIMIT 2
      - SELECT o.id, NET AS v FROM LINES WHERE PAID GROUP BY o.id LIMIT 2
    invented:
      - SELECT o.id, NET AS v FROM LINES WHERE PAID AND l.price < 20 GROUP BY o.id ORDER BY v DESC LIMIT 2

- question: how many baskets have revenue over 80
  uses: [orders.id]
  rows: [[3]]
  right:
    - SELECT COUNT(*) FROM (SELECT o.id FROM LINES WHERE PAID GROUP BY o.id HAVING NET > 80) t
  wrong:
    shape:
      - SELECT COUNT(*) FROM (SELECT o.id FROM LINES WHERE PAID GROUP BY o.id HAVING NET >= 80) t
      - SELECT COUNT(*) FROM (SELECT o.id FROM LINES WHERE PAID GROUP BY o.id HAVING NET > 800) t
      - SELECT o.id FROM LINES WHERE PAID GROUP BY o.id HAVING NET > 80

- question: revenue in March versus April for proper baskets
  uses: [orders.status]
  rows: [["2026-03", 150], ["2026-04", 255]]
  right:
    - SELECT strftime('%Y-%m', o.ordered_at), NET FROM LINES WHERE PAID AND o.ordered_at >= '2026-03-01' AND o.ordered_at < '2026-05-01' GROUP BY 1
    - SELECT '2026-03', NET FROM LINES WHERE PAID AND MARCH UNION ALL SELECT '2026-04', NET FROM LINES WHERE PAID AND APRIL
  wrong:
    shape:
      - SELECT NET FROM LINES WHERE PAID AND o.ordered_at >= '2026-03-01' AND o.ordered_at < '2026-05-01'
    constraint:
      - SELECT NET FROM LINES WHERE PAID AND APRIL
      - SELECT '2026-03', NET FROM LINES WHERE PAID AND MARCH UNION ALL SELECT '2026-04', NET FROM LINES WHERE PAID

- question: East share of revenue in April for proper baskets
  uses: [orders.status]
  rows: [[0.7843137254901961]]
  right:
    - SELECT 1.0 * SUM(CASE WHEN s.region = '华东' THEN l.price * l.quantity - l.discount END) / NET FROM LINES WHERE PAID AND APRIL
  wrong:
    constraint:
      - SELECT 1.0 * NET / SUM(CASE WHEN s.region = '华东' THEN l.price * l.quantity - l.discount END) FROM LINES WHERE PAID AND APRIL
      - SELECT 1.0 * NET / (SELECT NET FROM LINES WHERE PAID) FROM LINES WHERE PAID AND APRIL AND s.region = '华东'
    shape:
      - SELECT NET FROM LINES WHERE PAID AND APRIL AND s.region = '华东'

- question: how many baskets were voided
  uses: [orders.status]
  rows: [[1]]
  right:
    - SELECT COUNT(*) FROM orders WHERE status = 'cancelled'
  wrong:
    value: [SELECT COUNT(*) FROM orders WHERE status = 'voided', SELECT COUNT(*) FROM orders WHERE status <> 'Paid']

- question: square footage of shops that ever traded
  uses: [stores.area]
  rows: [[330]]
  right:
    - SELECT SUM(area) FROM stores s WHERE EXISTS (SELECT 1 FROM orders o WHERE o.store_id = s.id)
    - SELECT SUM(area) FROM stores s JOIN (SELECT DISTINCT store_id FROM orders) o ON o.store_id = s.id
  wrong:
    fan-out:
      - SELECT SUM(area) FROM stores s JOIN orders o ON o.store_id = s.id
      - WITH j AS (SELECT s.area FROM stores s JOIN orders o ON o.store_id = s.id) SELECT SUM(area) FROM j
      - SELECT SUM(s.area) FROM stores s JOIN stores t ON t.region = s.region
    arithmetic:
      - SELECT SUM(DISTINCT area) FROM stores s JOIN orders o ON o.store_id = s.id
      - SELECT SUM(area) FROM stores WHERE id NOT IN (SELECT store_id FROM orders)
      - SELECT SUM(area) FROM (SELECT area FROM stores WHERE id = 1 UNION SELECT area FROM stores) t
    NOT_ALLOWED:
      - WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT SUM(area) FROM stores, n

- question: store count that traded in March
  uses: [orders.ordered_at]
  rows: [[2]]
  right:
    - SELECT COUNT(*) FROM stores WHERE id IN (SELECT o.store_id FROM orders o WHERE MARCH)
  wrong:
    constraint: [SELECT COUNT(*) FROM stores WHERE id IN (SELECT o.store_id FROM orders o WHERE o.ordered_at IS NOT NULL)]

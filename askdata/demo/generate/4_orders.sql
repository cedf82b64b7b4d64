-- Each order is placed by a member who signed up in the two years before it, and goes to that member's province.
CREATE TEMP TABLE orders AS
WITH placed AS (
    SELECT day, in_campaign, day_key * 10000 + unnest(range(orders)) AS order_id FROM calendar WHERE is_loaded
)
SELECT
    o.*,
    m.member_id,
    m.province_code,
    a.region_name,
    CASE WHEN draw(order_id, 'status', 100) < 7 THEN 2 ELSE 1 END AS order_status
FROM placed AS o
JOIN calendar AS joined ON joined.day = o.day - 1 - draw(order_id, 'tenure', 730)
JOIN ods_member AS m ON m.member_id = joined.day_key * 1000 + draw(order_id, 'member', joined.signups)
JOIN areas AS a ON a.province_code = m.province_code;

INSERT INTO ods_order_item
WITH numbered AS (
    SELECT *, unnest(generate_series(1, [1, 1, 1, 1, 2, 2, 2, 3, 3, 4][1 + draw(order_id, 'lines', 10)])) AS line_no
    FROM orders
),
lines AS (
    SELECT *, order_id * 10 + line_no AS key FROM numbered
)
SELECT
    order_id,
    line_no,
    product_id,
    CASE WHEN price < 150 THEN [1, 1, 1, 2, 2, 3][1 + draw(key, 'quantity', 6)] ELSE 1 END AS quantity,
    price_on(day, price) AS unit_price,
    round(unit_price * cost_ratio, 2),
    quantity * unit_price * 0.01 * (draw(key, 'discount', 9) + CASE WHEN in_campaign THEN 8 ELSE 0 END)
FROM lines
JOIN product_slots ON slot = draw(key, 'product', getvariable('product_slots'))
-- In the shortage, four purchases in five do not happen.
WHERE NOT (in_shortage(day, region_name, category_name) AND draw(key, 'shortage', 5) > 0)
ORDER BY key;

INSERT INTO ods_order
SELECT
    order_id,
    member_id,
    province_code,
    channel,
    order_status,
    CASE WHEN draw(order_id, 'staff', 1000) < 15 THEN 2 ELSE 1 END,
    CASE WHEN draw(order_id, 'test', 1000) < 3 THEN 1 ELSE 0 END,
    time_on(day, order_id)
FROM orders
JOIN channel_slots ON slot = draw(order_id, 'channel', getvariable('channel_slots'))
WHERE order_id IN (SELECT order_id FROM ods_order_item)
ORDER BY order_id;

-- A paid line is refunded whole, within two weeks. Clothes and marketplace goods come back more often.
INSERT INTO ods_refund
WITH paid AS (
    SELECT
        *,
        order_id * 10 + line_no AS refund_id,
        day + 1 + draw(order_id * 10 + line_no, 'delay', 14) AS refund_day,
        CASE WHEN category_name = '服饰鞋包' THEN 10 ELSE 2 END + 2 * biz_type AS refund_percent
    FROM ods_order_item
    JOIN orders USING (order_id)
    JOIN products USING (product_id)
    WHERE order_status = 1
)
SELECT
    refund_id,
    order_id,
    line_no,
    [1, 1, 1, 1, 1, 2, 2, 3, 3, 4][1 + draw(refund_id, 'reason', 10)],
    quantity * unit_price - discount_amount,
    time_on(refund_day, refund_id)
FROM paid
WHERE draw(refund_id, 'refund', 100) < refund_percent AND refund_day < today()
ORDER BY refund_id;

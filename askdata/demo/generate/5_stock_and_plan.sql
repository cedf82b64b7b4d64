CREATE TEMP TABLE regions AS
SELECT region_id, region_name, SUM(weight) / getvariable('area_slots') AS share FROM areas GROUP BY ALL;

-- Each regional warehouse holds about a month of its self-operated goods.
-- Counts are kept for the last 35 days, and before that for Sundays and month ends.
INSERT INTO ods_stock
SELECT
    day,
    region_id,
    product_id,
    15000 * r.share * p.share
        * noise((day_key * 10 + region_id) * 1000 + product_id, 'stock', 30)
        * CASE WHEN in_shortage(day, region_name, category_name) THEN 0.03 ELSE 1 END,
    round(price_on(day, price) * cost_ratio, 2)
FROM calendar, regions AS r, products AS p
WHERE is_loaded AND biz_type = 1 AND (day >= today() - 35 OR isodow(day) = 7 OR day = last_day(day))
ORDER BY day, region_id, product_id;

-- The plan is expected demand, to the nearest hundred yuan; it knows nothing of the shortage.
-- An order has two lines on average, and cancellations, discounts and staff purchases take about an eighth.
INSERT INTO ods_sales_plan
WITH months AS (
    SELECT date_trunc('month', day) AS month, SUM(CAST(expected_orders AS INTEGER)) AS orders
    FROM calendar
    WHERE day >= date_trunc('month', first_day())
    GROUP BY ALL
)
SELECT
    year(month),
    month(month),
    region_name,
    category_name,
    round(
        SUM(price_on(month, price) * p.weight * CASE WHEN price < 150 THEN 1.67 ELSE 1 END)
            / getvariable('product_slots') * 2 * 0.875 * orders * r.share,
        -2
    )
FROM months, regions AS r, products AS p
GROUP BY month, orders, region_name, r.share, category_name
ORDER BY ALL;

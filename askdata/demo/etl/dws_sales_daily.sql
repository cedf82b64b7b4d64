INSERT INTO dws_sales_daily (stat_date, region_id, category_name, gmv, sales_amount)
SELECT
    o.order_date AS stat_date,
    a.region_id,
    p.category_name,
    SUM(l.order_amount) AS gmv,
    SUM(CASE WHEN o.order_status = 1 THEN l.order_amount ELSE 0 END) AS sales_amount
FROM dwd_order_line AS l
JOIN dwd_order AS o ON o.order_id = l.order_id
JOIN dim_province AS a ON a.province_code = o.province_code
JOIN dim_product AS p ON p.product_id = l.product_id
GROUP BY o.order_date, a.region_id, p.category_name;

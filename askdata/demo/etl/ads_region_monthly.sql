INSERT INTO ads_region_monthly (month_start, region_id, sales_amount, target_amount, attainment)
WITH sales AS (
    SELECT CAST(DATE_TRUNC('month', stat_date) AS DATE) AS month_start, region_id, SUM(sales_amount) AS sales_amount
    FROM dws_sales_daily
    GROUP BY 1, 2
),
targets AS (
    SELECT month_start, region_id, SUM(target_amount) AS target_amount
    FROM dwd_sales_target
    GROUP BY month_start, region_id
)
SELECT s.month_start, s.region_id, s.sales_amount, t.target_amount, s.sales_amount / t.target_amount AS attainment
FROM sales AS s
JOIN targets AS t ON t.month_start = s.month_start AND t.region_id = s.region_id;

INSERT INTO ads_daily_report (stat_date, gmv, sales_amount, refund_amount)
WITH sales AS (
    SELECT stat_date, SUM(gmv) AS gmv, SUM(sales_amount) AS sales_amount
    FROM dws_sales_daily
    GROUP BY stat_date
),
refunds AS (
    SELECT refund_date, SUM(refund_amount) AS refund_amount
    FROM dwd_refund
    GROUP BY refund_date
)
SELECT s.stat_date, s.gmv, s.sales_amount, COALESCE(r.refund_amount, 0) AS refund_amount
FROM sales AS s
LEFT JOIN refunds AS r ON r.refund_date = s.stat_date;

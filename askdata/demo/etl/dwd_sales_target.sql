INSERT INTO dwd_sales_target (month_start, region_id, category_name, target_amount)
SELECT MAKE_DATE(p.plan_year, p.plan_month, 1) AS month_start, r.region_id, p.category_name, p.target_amount
FROM ods_sales_plan AS p
JOIN dim_region AS r ON r.region_name = p.region_name;

# What the cases' reference SQL abbreviates. The cases are model-labelled, and their SQL follows the bundle's written
# definitions, not the compiler's output.
#
# Cases are asked on the latest 20 August: $y is its year and $p the year before. That day is never loaded.
# Those `on_build_day` are asked on $built, the day on which the demo was built, because the planted drop moves with it.
lines: dwd_order_line l JOIN dwd_order o ON o.order_id = l.order_id
refunds: >-
  dwd_refund f LEFT JOIN dwd_order_line l ON l.order_id = f.order_id AND l.line_no = f.line_no
  LEFT JOIN dwd_order o ON o.order_id = f.order_id
place: JOIN dim_province p ON p.province_code = o.province_code JOIN dim_region r ON r.region_id = p.region_id
goods: JOIN dim_product g ON g.product_id = l.product_id
member: LEFT JOIN dim_member m ON m.member_id = o.member_id
traffic: >-
  dws_traffic_daily t JOIN dim_province p ON p.province_code = t.province_code
  JOIN dim_region r ON r.region_id = p.region_id
stock: dwd_stock s JOIN dim_product g ON g.product_id = s.product_id JOIN dim_region r ON r.region_id = s.region_id
paid: o.order_status = 1 AND o.order_date
month: CAST(date_trunc('month', o.order_date) AS DATE)
quarter: CAST(date_trunc('quarter', o.order_date) AS DATE)

ever: < '$y-08-20'
yesterday: = '$y-08-19'
last_7_days: BETWEEN '$y-08-13' AND '$y-08-19'
last_30_days: BETWEEN '$y-07-21' AND '$y-08-19'
last_week: >-
  BETWEEN date_trunc('week', DATE '$y-08-20') - INTERVAL 7 DAY AND date_trunc('week', DATE '$y-08-20') - INTERVAL 1 DAY
this_month: BETWEEN '$y-08-01' AND '$y-08-19'
last_month: BETWEEN '$y-07-01' AND '$y-07-31'
june: BETWEEN '$y-06-01' AND '$y-06-30'
july_before: BETWEEN '$p-07-01' AND '$p-07-31'
last_3_months: BETWEEN '$y-05-01' AND '$y-07-31'
this_quarter: BETWEEN '$y-07-01' AND '$y-08-19'
last_quarter: BETWEEN '$y-04-01' AND '$y-06-30'
first_quarter: BETWEEN '$y-01-01' AND '$y-03-31'
first_half: BETWEEN '$y-01-01' AND '$y-06-30'
this_year: BETWEEN '$y-01-01' AND '$y-08-19'
last_year: BETWEEN '$p-01-01' AND '$p-12-31'
drop_quarter: >-
  BETWEEN date_trunc('quarter', DATE '$built') - INTERVAL 3 MONTH
  AND date_trunc('quarter', DATE '$built') - INTERVAL 1 DAY
quarter_before_drop: >-
  BETWEEN date_trunc('quarter', DATE '$built') - INTERVAL 6 MONTH
  AND date_trunc('quarter', DATE '$built') - INTERVAL 3 MONTH - INTERVAL 1 DAY

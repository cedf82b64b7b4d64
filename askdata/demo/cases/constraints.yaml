difficulty: medium
cases:
  - ask: 上个月华东区销售额
    sql: SELECT SUM(l.order_amount) FROM $lines $place WHERE r.region_name = '华东' AND $paid $last_month
  - ask: How many orders came from Guangdong last quarter?
    sql: SELECT COUNT(*) FROM dwd_order o $place WHERE p.province_name = '广东省' AND $paid $last_quarter
  - ask: 今年内蒙古家电的销量
    sql: >-
      SELECT SUM(l.quantity) FROM $lines $place $goods
      WHERE p.province_name = '内蒙古自治区' AND g.category_name = '家用电器' AND $paid $this_year
  - ask: self-operated sales through the mini program in June
    sql: SELECT SUM(l.order_amount) FROM $lines $goods WHERE g.biz_type = 1 AND o.channel = 'mini' AND $paid $june
  - ask: 上半年金卡会员在直播渠道的销售额
    sql: SELECT SUM(l.order_amount) FROM $lines $member WHERE m.member_tier = 3 AND o.channel = 'live' AND $paid $first_half
  - ask: sales in East China last year, excluding Shanghai
    sql: >-
      SELECT SUM(l.order_amount) FROM $lines $place
      WHERE r.region_name = '华东' AND p.province_name <> '上海市' AND $paid $last_year
  - ask: 上个月除了手机数码和家电以外的毛利
    sql: >-
      SELECT SUM(l.order_amount - l.cost_amount) FROM $lines $goods
      WHERE g.category_name NOT IN ('手机数码', '家用电器') AND $paid $last_month
  - ask: Beijing and Shanghai orders last month
    sql: SELECT COUNT(*) FROM dwd_order o $place WHERE p.province_name IN ('北京市', '上海市') AND $paid $last_month
  - ask: 上个月江苏和浙江的销售额分别是多少
    sql: >-
      SELECT p.province_name, SUM(l.order_amount) FROM $lines $place
      WHERE p.province_name IN ('江苏省', '浙江省') AND $paid $last_month GROUP BY 1
  - ask: App vs website buyers this quarter
    sql: >-
      SELECT o.channel, COUNT(DISTINCT o.member_id) FROM dwd_order o
      WHERE o.channel IN ('app', 'web') AND $paid $this_quarter GROUP BY 1
  - ask: 长三角上季度的销售额
    sql: >-
      SELECT SUM(l.order_amount) FROM $lines $place
      WHERE p.province_name IN ('上海市', '江苏省', '浙江省', '安徽省') AND $paid $last_quarter
  - ask: FMCG units sold in Jing-Jin-Ji last month
    sql: >-
      SELECT SUM(l.quantity) FROM $lines $place $goods WHERE g.category_name IN ('食品饮料', '美妆个护', '母婴用品')
      AND p.province_name IN ('北京市', '天津市', '河北省') AND $paid $last_month
  - ask: 今年高价值会员的客单价
    sql: >-
      SELECT SUM(l.order_amount) / COUNT(DISTINCT o.order_id) FROM $lines $member
      WHERE m.member_tier IN (2, 3) AND $paid $this_year
  - ask: Shaanxi sales in Q1
    sql: SELECT SUM(l.order_amount) FROM $lines $place WHERE p.province_name = '陕西省' AND $paid $first_quarter
  - ask: 澄岳冰箱上个月销量
    sql: SELECT SUM(l.quantity) FROM $lines $goods WHERE g.product_name = '澄岳冰箱' AND $paid $last_month
  - ask: Luheng sales by product this year
    sql: SELECT g.product_name, SUM(l.order_amount) FROM $lines $goods WHERE g.brand_name = '露蘅' AND $paid $this_year GROUP BY 1
  - ask: 上季度因质量问题的退款金额
    sql: SELECT SUM(refund_amount) FROM dwd_refund WHERE refund_reason = 2 AND refund_date $last_quarter
  - ask: How many gold members are there in Sichuan?
    sql: >-
      SELECT COUNT(*) FROM dim_member m JOIN dim_province p ON p.province_code = m.province_code
      WHERE m.member_tier = 3 AND p.province_name = '四川省'
  - ask: 上个月华东区各品类销售额前五
    ordered: true
    sql: >-
      SELECT g.category_name, SUM(l.order_amount) FROM $lines $place $goods
      WHERE r.region_name = '华东' AND $paid $last_month GROUP BY 1 ORDER BY 2 DESC LIMIT 5
  - ask: top 10 products by revenue last quarter
    ordered: true
    sql: SELECT g.product_name, SUM(l.order_amount) FROM $lines $goods WHERE $paid $last_quarter GROUP BY 1 ORDER BY 2 DESC LIMIT 10
  - ask: 今年哪个省的销售额最高
    sql: SELECT p.province_name, SUM(l.order_amount) FROM $lines $place WHERE $paid $this_year GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  - ask: Which brand had the lowest gross profit in H1?
    sql: >-
      SELECT g.brand_name, SUM(l.order_amount - l.cost_amount) FROM $lines $goods
      WHERE $paid $first_half GROUP BY 1 ORDER BY 2 LIMIT 1
  - ask: 去年销售额最低的三个大区
    ordered: true
    sql: SELECT r.region_name, SUM(l.order_amount) FROM $lines $place WHERE $paid $last_year GROUP BY 1 ORDER BY 2 LIMIT 3
  - ask: best month for sales last year
    sql: SELECT $month, SUM(l.order_amount) FROM $lines WHERE $paid $last_year GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  - ask: 上季度每个大区销售额前两名的品牌
    sql: >-
      SELECT region_name, brand_name, v FROM (SELECT r.region_name, g.brand_name, SUM(l.order_amount) AS v,
      RANK() OVER (PARTITION BY r.region_name ORDER BY SUM(l.order_amount) DESC) AS n
      FROM $lines $place $goods WHERE $paid $last_quarter GROUP BY 1, 2) x WHERE n <= 2
  - ask: brands with sales over 2m last year
    sql: >-
      SELECT g.brand_name, SUM(l.order_amount) FROM $lines $goods WHERE $paid $last_year
      GROUP BY 1 HAVING SUM(l.order_amount) > 2000000
  - ask: 上个月订单数不到100的省份
    sql: SELECT p.province_name, COUNT(*) FROM dwd_order o $place WHERE $paid $last_month GROUP BY 1 HAVING COUNT(*) < 100
  - ask: 上个月自营销售额占比
    sql: >-
      SELECT SUM(l.order_amount) FILTER (WHERE g.biz_type = 1), SUM(l.order_amount) FILTER (WHERE g.biz_type = 1) / SUM(l.order_amount)
      FROM $lines $goods WHERE $paid $last_month
  - ask: non-marketplace sales of Fashion in the last 3 months
    sql: >-
      SELECT SUM(l.order_amount) FROM $lines $goods
      WHERE g.biz_type <> 2 AND g.category_name = '服饰鞋包' AND $paid $last_3_months
  - ask: 上月西南地区小程序的访问量
    sql: SELECT SUM(t.visits) FROM $traffic WHERE r.region_name = '西南' AND t.channel = 'mini' AND t.stat_date $last_month
  - ask: sales by province in North China last month, highest first
    ordered: true
    sql: >-
      SELECT p.province_name, SUM(l.order_amount) FROM $lines $place
      WHERE r.region_name = '华北' AND $paid $last_month GROUP BY 1 ORDER BY 2 DESC
  - ask: 去年618期间美妆的GMV
    sql: >-
      SELECT SUM(l.order_amount) FROM $lines $goods
      WHERE g.category_name = '美妆个护' AND o.order_date BETWEEN '$p-06-01' AND '$p-06-18'

# The warehouse's data dictionary. A column's name means the same in every table.
columns:
  region_id: [INTEGER, 大区编号 / Region id]
  region_name: [VARCHAR, 大区 / Region]
  province_code: [INTEGER, 省级行政区划代码 / Province code]
  province_name: [VARCHAR, 省份 / Province]
  product_id: [INTEGER, 商品编号 / Product id]
  product_name: [VARCHAR, 商品名称 / Product]
  category_name: [VARCHAR, 品类 / Category]
  brand_name: [VARCHAR, 品牌 / Brand]
  biz_type: [INTEGER, "经营类型 / Business type: 1=自营, 2=第三方"]
  member_id: [BIGINT, 会员编号 / Member id]
  phone: [VARCHAR, 手机号 / Mobile phone number]
  member_tier: [INTEGER, "会员等级 / Member tier: 1=普通会员, 2=银卡会员, 3=金卡会员"]
  registered_at: [TIMESTAMP, 注册时间，北京时间 / Sign-up time in Beijing]
  signup_date: [DATE, 注册日期 / Sign-up date]
  channel: [VARCHAR, "渠道 / Channel: app=App, mini=小程序, web=官网, live=直播"]
  order_id: [BIGINT, 订单号 / Order id]
  line_no: [INTEGER, 订单行号 / Line number within the order]
  created_at: [TIMESTAMP, 创建时间，北京时间 / Creation time in Beijing]
  order_date: [DATE, 下单日期 / Order date]
  order_status: [INTEGER, "订单状态 / Order status: 1=已支付, 2=已取消"]
  order_type: [INTEGER, "订单类型 / Order type: 1=普通订单, 2=员工内购"]
  is_test: [INTEGER, "测试订单标记 / Test order flag: 0=正式订单, 1=测试订单"]
  quantity: [INTEGER, 件数 / Units]
  unit_price: ["DECIMAL(18, 2)", 标价单价（元） / List price of one unit in CNY]
  unit_cost: ["DECIMAL(18, 2)", 单位成本（元） / Cost of one unit in CNY]
  discount_amount: ["DECIMAL(18, 2)", 优惠金额（元） / Discount in CNY]
  list_amount: ["DECIMAL(18, 2)", 优惠前金额（元） / Value before discount in CNY]
  order_amount: ["DECIMAL(18, 2)", 优惠后金额（元） / Value after discount in CNY]
  cost_amount: ["DECIMAL(18, 2)", 商品成本（元） / Cost of goods in CNY]
  refund_id: [BIGINT, 退款单号 / Refund id]
  refund_date: [DATE, 退款日期 / Refund date]
  refund_reason: [INTEGER, "退款原因 / Refund reason: 1=七天无理由, 2=质量问题, 3=描述不符, 4=物流破损"]
  refund_amount: ["DECIMAL(18, 2)", 退款金额（元） / Refunded amount in CNY]
  stock_date: [DATE, 盘点日期 / Day of the stock count]
  stock_quantity: [INTEGER, 日终库存件数 / Units in stock at the end of the day]
  stock_amount: ["DECIMAL(18, 2)", 日终库存成本（元） / Stock at cost in CNY]
  plan_year: [INTEGER, 计划年份 / Year of the plan]
  plan_month: [INTEGER, 计划月份，1至12 / Month of the plan from 1 to 12]
  month_start: [DATE, 月份，当月第一天 / First day of the month]
  target_amount: ["DECIMAL(18, 2)", 销售目标（元） / Sales target in CNY]
  stat_date: [DATE, 统计日期 / Day]
  visits: [INTEGER, 访问次数 / Visits]
  form_opens: [INTEGER, 注册页打开次数 / Times that the sign-up form was opened]
  signups: [INTEGER, 新注册会员数 / New members]
  gmv: ["DECIMAL(18, 2)", 成交总额，公司口径（元） / GMV by the company caliber in CNY]
  sales_amount: ["DECIMAL(18, 2)", 销售额（元） / Sales in CNY]
  attainment: [DOUBLE, 目标完成率 / Sales as a fraction of the target]

# In the order of loading. generate/ fills the ODS tables, and etl/NAME.sql each of the others.
tables:
  - name: ods_area
    layer: ODS
    owner: data_platform
    comment: 行政区划原始表 / Provinces and their regions, as received
    key: [province_code]
    columns: [province_code, province_name, region_id, region_name]
  - name: ods_product
    layer: ODS
    owner: data_platform
    comment: 商品原始表 / Products, as received
    key: [product_id]
    columns: [product_id, product_name, category_name, brand_name, biz_type]
  - name: ods_member
    layer: ODS
    owner: data_platform
    comment: 会员原始表 / Members, as received
    key: [member_id]
    columns: [member_id, phone, member_tier, province_code, channel, registered_at]
  - name: ods_order
    layer: ODS
    owner: data_platform
    comment: 订单原始表，含测试订单和员工内购 / Orders as received, with test orders and staff purchases
    key: [order_id]
    columns: [order_id, member_id, province_code, channel, order_status, order_type, is_test, created_at]
  - name: ods_order_item
    layer: ODS
    owner: data_platform
    comment: 订单商品原始表 / Order items, as received
    key: [order_id, line_no]
    columns: [order_id, line_no, product_id, quantity, unit_price, unit_cost, discount_amount]
  - name: ods_refund
    layer: ODS
    owner: data_platform
    comment: 退款原始表 / Refunds, as received
    key: [refund_id]
    columns: [refund_id, order_id, line_no, refund_reason, refund_amount, created_at]
  - name: ods_stock
    layer: ODS
    owner: data_platform
    comment: 大区仓盘点原始表 / Stock counts of the regional warehouses, as received
    key: [stock_date, region_id, product_id]
    columns: [stock_date, region_id, product_id, stock_quantity, unit_cost]
  - name: ods_sales_plan
    layer: ODS
    owner: data_platform
    comment: 年度销售计划原始表 / The yearly sales plans, as received
    key: [plan_year, plan_month, region_name, category_name]
    columns: [plan_year, plan_month, region_name, category_name, target_amount]
  - name: ods_traffic
    layer: ODS
    owner: data_platform
    comment: 流量原始表 / Traffic counters, as received
    key: [stat_date, province_code, channel]
    columns: [stat_date, province_code, channel, visits, form_opens]

  - name: dim_region
    layer: DWD
    owner: data_platform
    comment: 大区维度表 / Sales regions
    key: [region_id]
    columns: [region_id, region_name]
  - name: dim_province
    layer: DWD
    owner: data_platform
    comment: 省份维度表 / Provinces
    key: [province_code]
    columns: [province_code, province_name, region_id]
  - name: dim_product
    layer: DWD
    owner: merchandising
    comment: 商品维度表 / Products
    key: [product_id]
    columns: [product_id, product_name, category_name, brand_name, biz_type]
  - name: dim_member
    layer: DWD
    owner: marketing
    comment: 会员维度表 / Members
    key: [member_id]
    columns: [member_id, phone, member_tier, province_code, channel, signup_date]
  - name: dwd_order
    layer: DWD
    owner: finance
    comment: 订单事实表 / Orders
    key: [order_id]
    columns: [order_id, order_date, member_id, province_code, channel, order_status]
  - name: dwd_order_line
    layer: DWD
    owner: finance
    comment: 订单明细事实表 / Order lines
    key: [order_id, line_no]
    columns: [order_id, line_no, member_id, product_id, quantity, list_amount, discount_amount, order_amount, cost_amount]
  - name: dwd_refund
    layer: DWD
    owner: finance
    comment: 退款事实表 / Refunds of order lines
    key: [refund_id]
    columns: [refund_id, refund_date, order_id, line_no, refund_reason, refund_amount]
  - name: dwd_stock
    layer: DWD
    owner: supply_chain
    comment: 自营库存快照表，不可跨日相加 / Stock of self-operated goods, a balance that does not add over days
    key: [stock_date, region_id, product_id]
    columns: [stock_date, region_id, product_id, stock_quantity, stock_amount]
  - name: dwd_sales_target
    layer: DWD
    owner: finance
    comment: 月度销售目标表 / Monthly sales targets
    key: [month_start, region_id, category_name]
    columns: [month_start, region_id, category_name, target_amount]

  - name: dws_sales_daily
    layer: DWS
    owner: finance
    comment: 大区品类销售日汇总表 / Daily sales by region and category
    key: [stat_date, region_id, category_name]
    columns: [stat_date, region_id, category_name, gmv, sales_amount]
  - name: dws_traffic_daily
    layer: DWS
    owner: marketing
    comment: 流量与注册日汇总表 / Daily visits and sign-ups by province and channel
    key: [stat_date, province_code, channel]
    columns: [stat_date, province_code, channel, visits, form_opens, signups]

  - name: ads_daily_report
    layer: ADS
    owner: finance
    comment: 全国经营日报 / The national daily report
    key: [stat_date]
    columns: [stat_date, gmv, sales_amount, refund_amount]
  - name: ads_region_monthly
    layer: ADS
    owner: finance
    comment: 大区目标完成月报 / The monthly report of sales against target by region
    key: [month_start, region_id]
    columns: [month_start, region_id, sales_amount, target_amount, attainment]

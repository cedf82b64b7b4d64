format: 1
source: demo
time_zone: Asia/Shanghai

datasets:
  - {name: regions, table: dim_region, key: [region_id]}
  - {name: products, table: dim_product, key: [product_id]}
  - name: provinces
    table: dim_province
    key: [province_code]
    joins: [{to: regions, columns: {region_id: region_id}}]
  - name: members
    table: dim_member
    key: [member_id]
    joins: [{to: provinces, columns: {province_code: province_code}}]
  - name: orders
    table: dwd_order
    key: [order_id]
    lag_days: 1
    joins:
      - {to: provinces, columns: {province_code: province_code}}
      - {to: members, columns: {member_id: member_id}}
  - name: order_lines
    table: dwd_order_line
    key: [order_id, line_no]
    lag_days: 1
    joins:
      - {to: orders, columns: {order_id: order_id}}
      - {to: products, columns: {product_id: product_id}}
  - name: refunds
    table: dwd_refund
    key: [refund_id]
    lag_days: 1
    joins: [{to: order_lines, columns: {order_id: order_id, line_no: line_no}}]
  - name: stock
    table: dwd_stock
    key: [stock_date, region_id, product_id]
    lag_days: 1
    joins:
      - {to: regions, columns: {region_id: region_id}}
      - {to: products, columns: {product_id: product_id}}
  - name: targets
    table: dwd_sales_target
    key: [month_start, region_id, category_name]
    joins: [{to: regions, columns: {region_id: region_id}}]
  - name: traffic
    table: dws_traffic_daily
    key: [stat_date, province_code, channel]
    lag_days: 1
    joins: [{to: provinces, columns: {province_code: province_code}}]

dimensions:
  - {name: order_date, dataset: orders, sql: order_date, type: time, names: [order date, 下单日期]}
  - {name: refund_date, dataset: refunds, sql: refund_date, type: time, names: [refund date, 退款日期]}
  - {name: stock_date, dataset: stock, sql: stock_date, type: time, names: [stock date, 盘点日期]}
  - {name: visit_date, dataset: traffic, sql: stat_date, type: time, names: [visit date, 访问日期]}
  - {name: target_month, dataset: targets, sql: month_start, type: time, grain: month, names: [plan month, 计划月份]}
  - name: region
    dataset: regions
    sql: region_name
    names: [region, 大区, 区域, 地区]
    values:
      华东: [华东, East China, 华东区, 华东地区, 华东大区]
      华南: [华南, South China, 华南区, 华南地区, 华南大区]
      华北: [华北, North China, 华北区, 华北地区, 华北大区]
      华中: [华中, Central China, 华中区, 华中地区, 华中大区]
      西南: [西南, Southwest China, 西南区, 西南地区, 西南大区]
      东北: [东北, Northeast China, 东北区, 东北地区, 东北大区]
      西北: [西北, Northwest China, 西北区, 西北地区, 西北大区]
  - name: province
    dataset: provinces
    sql: province_name
    names: [province, 省份, 省]
    values: {
      上海市: [上海, Shanghai], 江苏省: [江苏, Jiangsu], 浙江省: [浙江, Zhejiang], 安徽省: [安徽, Anhui],
      福建省: [福建, Fujian], 江西省: [江西, Jiangxi], 山东省: [山东, Shandong], 广东省: [广东, Guangdong],
      广西壮族自治区: [广西, Guangxi], 海南省: [海南, Hainan], 北京市: [北京, Beijing], 天津市: [天津, Tianjin],
      河北省: [河北, Hebei], 山西省: [山西, Shanxi], 内蒙古自治区: [内蒙古, Inner Mongolia], 河南省: [河南, Henan],
      湖北省: [湖北, Hubei], 湖南省: [湖南, Hunan], 重庆市: [重庆, Chongqing], 四川省: [四川, Sichuan],
      贵州省: [贵州, Guizhou], 云南省: [云南, Yunnan], 西藏自治区: [西藏, Tibet], 辽宁省: [辽宁, Liaoning],
      吉林省: [吉林, Jilin], 黑龙江省: [黑龙江, Heilongjiang], 陕西省: [陕西, Shaanxi], 甘肃省: [甘肃, Gansu],
      青海省: [青海, Qinghai], 宁夏回族自治区: [宁夏, Ningxia], 新疆维吾尔自治区: [新疆, Xinjiang]}
  - name: category
    dataset: products
    sql: category_name
    also: {targets: category_name}
    names: [category, 品类, product category, 类目, 商品类别]
    values:
      家用电器: [家用电器, Home Appliances, 家电, appliances]
      手机数码: [手机数码, Electronics, 数码, 数码产品]
      服饰鞋包: [服饰鞋包, Fashion, 服饰, 服装, clothing]
      美妆个护: [美妆个护, Beauty, 美妆, cosmetics]
      食品饮料: [食品饮料, Food and Drink, 食品, food]
      家居家装: [家居家装, Home and Living, 家居]
      母婴用品: [母婴用品, Baby Care, 母婴]
      运动户外: [运动户外, Sports and Outdoors, 户外]
  - name: brand
    dataset: products
    sql: brand_name
    names: [brand, 品牌]
    values: {
      澄岳: [Chengyue], 沐岚: [Mulanfeng], 星屿澜: [Xingyulan], 砚川: [Yanchuan], 织遥: [Zhiyao], 步芃: [Bupeng],
      露蘅: [Luheng], 颜汀: [Yanting], 禾满垄: [Hemanlong], 茗涧: [Mingjian], 栖榆: [Qiyu], 檐语: [Yanyu],
      芽芽鹿: [Yayalu], 绵朵: [Mianduo], 岭骁: [Lingxiao], 逐汐: [Zhuxi]}
  - name: product
    dataset: products
    sql: product_name
    names: [product, 商品, 产品, 单品]
    values: {
      澄岳冰箱: [Chengyue Fridge], 澄岳洗衣机: [Chengyue Washer], 澄岳电饭煲: [Chengyue Rice Cooker],
      沐岚冰箱: [Mulanfeng Fridge], 沐岚洗衣机: [Mulanfeng Washer], 沐岚电饭煲: [Mulanfeng Rice Cooker],
      星屿澜手机: [Xingyulan Phone], 星屿澜平板: [Xingyulan Tablet], 星屿澜耳机: [Xingyulan Earphones],
      砚川手机: [Yanchuan Phone], 砚川平板: [Yanchuan Tablet], 砚川耳机: [Yanchuan Earphones],
      织遥羽绒服: [Zhiyao Down Jacket], 织遥运动鞋: [Zhiyao Sneakers], 织遥双肩包: [Zhiyao Backpack],
      步芃羽绒服: [Bupeng Down Jacket], 步芃运动鞋: [Bupeng Sneakers], 步芃双肩包: [Bupeng Backpack],
      露蘅面霜: [Luheng Face Cream], 露蘅口红: [Luheng Lipstick], 露蘅洗发水: [Luheng Shampoo],
      颜汀面霜: [Yanting Face Cream], 颜汀口红: [Yanting Lipstick], 颜汀洗发水: [Yanting Shampoo],
      禾满垄坚果礼盒: [Hemanlong Nut Box], 禾满垄绿茶: [Hemanlong Green Tea], 禾满垄牛奶: [Hemanlong Milk],
      茗涧坚果礼盒: [Mingjian Nut Box], 茗涧绿茶: [Mingjian Green Tea], 茗涧牛奶: [Mingjian Milk],
      栖榆四件套: [Qiyu Bedding Set], 栖榆台灯: [Qiyu Desk Lamp], 栖榆收纳箱: [Qiyu Storage Box],
      檐语四件套: [Yanyu Bedding Set], 檐语台灯: [Yanyu Desk Lamp], 檐语收纳箱: [Yanyu Storage Box],
      芽芽鹿奶粉: [Yayalu Baby Formula], 芽芽鹿纸尿裤: [Yayalu Diapers], 芽芽鹿积木: [Yayalu Building Blocks],
      绵朵奶粉: [Mianduo Baby Formula], 绵朵纸尿裤: [Mianduo Diapers], 绵朵积木: [Mianduo Building Blocks],
      岭骁帐篷: [Lingxiao Tent], 岭骁羽毛球拍: [Lingxiao Badminton Racket], 岭骁瑜伽垫: [Lingxiao Yoga Mat],
      逐汐帐篷: [Zhuxi Tent], 逐汐羽毛球拍: [Zhuxi Badminton Racket], 逐汐瑜伽垫: [Zhuxi Yoga Mat]}
  - name: business_type
    dataset: products
    sql: biz_type
    names: [business type, 经营类型, 经营模式]
    values: {1: [self-operated, 自营], 2: [marketplace, 第三方, third-party, 平台商家]}
  - name: channel
    dataset: orders
    sql: channel
    also: {members: channel, traffic: channel}
    names: [channel, 渠道]
    values: {app: [App, 手机应用], mini: [mini program, 小程序], web: [website, 官网], live: [livestream, 直播]}
  - name: order_status
    dataset: orders
    sql: order_status
    names: [order status, 订单状态]
    values: {1: [paid, 已支付], 2: [cancelled, 已取消, canceled]}
  - name: member_tier
    dataset: members
    sql: member_tier
    names: [member tier, 会员等级, tier]
    values: {1: [regular members, 普通会员], 2: [silver members, 银卡会员], 3: [gold members, 金卡会员]}
  - name: refund_reason
    dataset: refunds
    sql: refund_reason
    names: [refund reason, 退款原因]
    values:
      1: [changed mind, 七天无理由]
      2: [faulty, 质量问题]
      3: [not as described, 描述不符]
      4: [damaged in transit, 物流破损]

metrics:
  - name: gmv
    names: [GMV, 成交总额, gross merchandise value, 成交额, 交易额]
    unit: CNY
    better: higher
    calibers:
      - name: company
        level: company_standard
        names: [company GMV, 公司口径GMV, 公司口径]
        definition: |-
          zh: 全部已下单订单的优惠后金额，含已取消订单，不扣退款。不含测试订单。
          en: Value after discounts of all orders placed, cancelled ones too, before refunds. Test orders are left out.
        owner: finance
        dataset: order_lines
        aggregate: SUM(order_amount)
        time: order_date
      - name: marketing
        level: department_standard
        department: marketing
        names: [marketing GMV, 市场口径GMV, 市场部GMV, 营销口径GMV, 标价GMV]
        definition: |-
          zh: 全部已下单订单的标价金额，不扣优惠和退款。不含测试订单和员工内购。
          en: Value at list price of all orders placed, before discounts and refunds. Test orders and staff purchases are left out.
        owner: marketing
        dataset: order_lines
        aggregate: SUM(list_amount)
        time: order_date
  - name: sales
    names: [sales, 销售额, revenue, 销售金额, 营收, 收入, 营业额, 业绩, 卖得, 卖了多少钱, selling]
    unit: CNY
    better: higher
    calibers:
      - name: paid
        level: company_standard
        definition: |-
          zh: 已支付订单的优惠后金额，不扣退款。不含测试订单和员工内购。
          en: Value of paid orders after discounts, before refunds. Test orders and staff purchases are left out.
        owner: finance
        dataset: order_lines
        aggregate: SUM(order_amount)
        filter: orders.order_status = 1
        time: order_date
  - name: order_count
    names: [orders, 订单数, order count, number of orders, 订单量, 单量]
    better: higher
    calibers:
      - name: paid
        level: company_standard
        definition: |-
          zh: 已支付的订单数。不含测试订单和员工内购。
          en: Paid orders. Test orders and staff purchases are left out.
        owner: finance
        dataset: order_lines
        aggregate: COUNT(DISTINCT order_id)
        filter: orders.order_status = 1
        time: order_date
  - name: units_sold
    names: [units sold, 销量, sales volume, 销售量, 销售件数, 卖了多少件]
    better: higher
    calibers:
      - name: paid
        level: company_standard
        definition: |-
          zh: 已支付的商品件数。不含测试订单和员工内购。
          en: Units in paid orders. Test orders and staff purchases are left out.
        owner: finance
        dataset: order_lines
        aggregate: SUM(quantity)
        filter: orders.order_status = 1
        time: order_date
  - name: buyers
    names: [buyers, 购买人数, paying customers, 买家数, 客户数]
    calibers:
      - name: paid
        level: company_standard
        definition: |-
          zh: 有已支付订单的会员数。不含测试订单和员工内购。
          en: Members with a paid order. Test orders and staff purchases are left out.
        owner: marketing
        dataset: order_lines
        aggregate: COUNT(DISTINCT member_id)
        filter: orders.order_status = 1
        time: order_date
  - name: gross_profit
    names: [gross profit, 毛利, 毛利额]
    unit: CNY
    better: higher
    calibers:
      - name: paid
        level: company_standard
        definition: |-
          zh: 销售额减商品成本，不扣退款。不含测试订单和员工内购。
          en: Sales less the cost of goods, before refunds. Test orders and staff purchases are left out.
        owner: finance
        dataset: order_lines
        aggregate: SUM(order_amount - cost_amount)
        filter: orders.order_status = 1
        time: order_date
  - name: refunds
    names: [refunds, 退款金额, refund amount, 退款额, 退款]
    unit: CNY
    calibers:
      - name: paid_out
        level: company_standard
        definition: |-
          zh: 按退款日期统计的退款金额。不含测试订单和员工内购。
          en: Money refunded, by the day of the refund. Test orders and staff purchases are left out.
        owner: finance
        dataset: refunds
        aggregate: SUM(refund_amount)
        time: refund_date
  - name: net_sales
    names: [net sales, 净销售额, net revenue, 净收入]
    unit: CNY
    better: higher
    calibers:
      - name: standard
        level: company_standard
        definition: |-
          zh: 销售额减同期退款金额。
          en: Sales less the refunds of the same period.
        owner: finance
        formula: sales - refunds
  - name: refund_rate
    names: [refund rate, 退款率]
    unit: percent
    better: lower
    calibers:
      - name: standard
        level: company_standard
        definition: |-
          zh: 退款金额除以同期销售额。
          en: Refunds as a share of the sales of the same period.
        owner: finance
        formula: refunds / sales
  - name: average_order_value
    names: [average order value, 客单价, AOV]
    unit: CNY
    calibers:
      - name: standard
        level: company_standard
        definition: |-
          zh: 销售额除以订单数。
          en: Sales per paid order.
        owner: finance
        formula: sales / order_count
  - name: gross_margin
    names: [gross margin, 毛利率]
    unit: percent
    better: higher
    calibers:
      - name: standard
        level: company_standard
        definition: |-
          zh: 毛利除以销售额。
          en: Gross profit as a share of sales.
        owner: finance
        formula: gross_profit / sales
  - name: sales_target
    names: [sales target, 销售目标, target, 目标销售额, 目标]
    unit: CNY
    calibers:
      - name: plan
        level: company_standard
        definition: |-
          zh: 年度计划中各大区、各品类的月度销售目标。
          en: The plan's monthly sales targets, by region and category.
        owner: finance
        dataset: targets
        aggregate: SUM(target_amount)
        time: target_month
        whole_period: true
        default_period: this year
  - name: target_attainment
    names: [target attainment, 目标完成率, attainment, 完成率, 达成率, 目标完成, 目标达成]
    unit: percent
    better: higher
    calibers:
      - name: standard
        level: company_standard
        definition: |-
          zh: 销售额除以整个期间的销售目标。
          en: Sales as a share of the whole period's target.
        owner: finance
        formula: sales / sales_target
        default_period: this year
  - name: stock
    names: [stock, 库存, inventory, units in stock, 库存量, 库存数量]
    calibers:
      - name: closing
        level: company_standard
        definition: |-
          zh: 期间内最后一次盘点的自营商品件数。
          en: Units of self-operated goods at the period's last count.
        owner: supply_chain
        dataset: stock
        aggregate: SUM(stock_quantity)
        time: stock_date
        over_time: last
  - name: stock_value
    names: [stock value, 库存金额, inventory value]
    unit: CNY
    calibers:
      - name: closing
        level: company_standard
        definition: |-
          zh: 期间内最后一次盘点的自营商品成本。
          en: Self-operated goods at cost at the period's last count.
        owner: supply_chain
        dataset: stock
        aggregate: SUM(stock_amount)
        time: stock_date
        over_time: last
  - name: member_count
    names: [members, 会员数, member count, 会员总数]
    calibers:
      - name: current
        level: company_standard
        definition: |-
          zh: 当前的会员总数。
          en: All present members.
        owner: marketing
        dataset: members
        aggregate: COUNT(*)
  - name: signups
    names: [sign-ups, 注册数, signups, new members, 注册人数, 新增会员数, 新增会员]
    calibers:
      - name: completed
        level: company_standard
        definition: |-
          zh: 完成注册的新会员数。
          en: New members who completed sign-up.
        owner: marketing
        dataset: traffic
        aggregate: SUM(signups)
        time: visit_date
  - name: visits
    names: [visits, 访问量, traffic, 访问次数, 流量]
    calibers:
      - name: all
        level: company_standard
        definition: |-
          zh: 所有渠道的访问次数。
          en: Visits through every channel.
        owner: marketing
        dataset: traffic
        aggregate: SUM(visits)
        time: visit_date
  - name: form_opens
    names: [sign-up form opens, 注册页打开次数]
    calibers:
      - name: all
        level: company_standard
        definition: |-
          zh: 注册页被打开的次数。
          en: Times that the sign-up form was opened.
        owner: product
        dataset: traffic
        aggregate: SUM(form_opens)
        time: visit_date
  - name: signup_conversion
    names: [sign-up conversion, 注册转化率, signup conversion, conversion rate, conversion, 转化率]
    unit: percent
    better: higher
    calibers:
      - name: per_visit
        level: department_standard
        department: marketing
        names: [visit conversion, 访问注册转化率]
        definition: |-
          zh: 注册数除以访问量，含老会员的访问。
          en: Sign-ups per visit, returning members' visits included.
        owner: marketing
        formula: signups / visits
      - name: per_form
        level: department_standard
        department: product
        names: [form conversion, 注册页转化率]
        definition: |-
          zh: 注册数除以注册页打开次数。
          en: Sign-ups per opening of the sign-up form.
        owner: product
        formula: signups / form_opens

terms:
  - names: [Yangtze River Delta, 长三角]
    definition: |-
      zh: 上海、江苏、浙江和安徽。
      en: Shanghai, Jiangsu, Zhejiang and Anhui.
    where: [{dimension: province, op: in, values: [上海市, 江苏省, 浙江省, 安徽省]}]
  - names: [Jing-Jin-Ji, 京津冀]
    definition: |-
      zh: 北京、天津和河北。
      en: Beijing, Tianjin and Hebei.
    where: [{dimension: province, op: in, values: [北京市, 天津市, 河北省]}]
  - names: [FMCG, 快消品, 快消]
    definition: |-
      zh: 食品饮料、美妆个护和母婴用品。
      en: Food and drink, beauty and baby care.
    where: [{dimension: category, op: in, values: [食品饮料, 美妆个护, 母婴用品]}]
  - names: [VIP members, 高价值会员]
    definition: |-
      zh: 银卡和金卡会员。
      en: Silver and gold members.
    where: [{dimension: member_tier, op: in, values: [2, 3]}]

periods:
  - names: [618 festival, 618大促, "618"]
    dates: {
      2023: [2023-06-01, 2023-06-18], 2024: [2024-06-01, 2024-06-18], 2025: [2025-06-01, 2025-06-18],
      2026: [2026-06-01, 2026-06-18], 2027: [2027-06-01, 2027-06-18], 2028: [2028-06-01, 2028-06-18],
      2029: [2029-06-01, 2029-06-18], 2030: [2030-06-01, 2030-06-18], 2031: [2031-06-01, 2031-06-18],
      2032: [2032-06-01, 2032-06-18], 2033: [2033-06-01, 2033-06-18], 2034: [2034-06-01, 2034-06-18],
      2035: [2035-06-01, 2035-06-18], 2036: [2036-06-01, 2036-06-18], 2037: [2037-06-01, 2037-06-18],
      2038: [2038-06-01, 2038-06-18], 2039: [2039-06-01, 2039-06-18], 2040: [2040-06-01, 2040-06-18]}
  - names: [Double 11, 双11, 双十一, "Singles' Day"]
    dates: {
      2023: [2023-11-01, 2023-11-11], 2024: [2024-11-01, 2024-11-11], 2025: [2025-11-01, 2025-11-11],
      2026: [2026-11-01, 2026-11-11], 2027: [2027-11-01, 2027-11-11], 2028: [2028-11-01, 2028-11-11],
      2029: [2029-11-01, 2029-11-11], 2030: [2030-11-01, 2030-11-11], 2031: [2031-11-01, 2031-11-11],
      2032: [2032-11-01, 2032-11-11], 2033: [2033-11-01, 2033-11-11], 2034: [2034-11-01, 2034-11-11],
      2035: [2035-11-01, 2035-11-11], 2036: [2036-11-01, 2036-11-11], 2037: [2037-11-01, 2037-11-11],
      2038: [2038-11-01, 2038-11-11], 2039: [2039-11-01, 2039-11-11], 2040: [2040-11-01, 2040-11-11]}

access:
  - group: demo_region_sales
    tables: all
    rows: {dim_region: "region_name = :region"}
    mask: [dim_member.phone]
  - group: demo_head_office
    tables: all
    sql: true
    mask: [dim_member.phone, ods_member.phone]

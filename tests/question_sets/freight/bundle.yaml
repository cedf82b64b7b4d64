format: 1
source: freight
time_zone: Asia/Shanghai

datasets:
  - name: waybills
    table: dwd_waybill_di
    key: [waybill_id]
    latest_by: version
    filter: is_deleted = 0
    lag_days: 1
    joins:
      - {to: depots, columns: {depot_id: depot_id}}
      - {to: customers, columns: {customer_id: customer_id}}
      - {to: customers_then, columns: {customer_id: customer_id}, as_of: ship_date}
  - name: claims
    table: dwd_claim_di
    key: [claim_id]
    joins:
      - {to: waybills, columns: {waybill_id: waybill_id}}
  - {name: depots, table: dim_depot_df, key: [depot_id], snapshot: dt}
  - {name: customers, table: dim_customer_zip, key: [customer_id], valid: [start_date, end_date]}
  - {name: customers_then, table: dim_customer_zip, key: [customer_id], valid: [start_date, end_date]}
  - name: depot_days
    table: dws_depot_sender_1d
    key: [dt, depot_id]
    joins:
      - {to: depots, columns: {depot_id: depot_id}}
  - {name: targets, table: ads_region_target_1m, key: [month_id, region_name]}

dimensions:
  - {name: ship_date, dataset: waybills, sql: dt, type: time, stored_as: yyyyMMdd, names: [ship date, 揽收日期, 开单日期]}
  - {name: sign_time, dataset: waybills, sql: sign_time, type: time, stored_as: epoch_s, names: [delivery date, 签收日期]}
  - {name: claim_time, dataset: claims, sql: claim_time, type: time, stored_as: epoch_ms, names: [claim date, 理赔日期]}
  - {name: snapshot_date, dataset: depots, sql: dt, type: time, stored_as: yyyyMMdd, names: [snapshot date, 快照日期]}
  - {name: stat_date, dataset: depot_days, sql: dt, type: time, stored_as: yyyyMMdd, names: [business date, 统计日期]}
  - {name: target_month, dataset: targets, sql: month_id, type: time, stored_as: yyyy-MM, grain: month, names: [target month, 目标月份]}
  - name: region
    dataset: depots
    sql: region
    also: {targets: region_name}
    names: [region, zone, 大区, 片区]
    values: {东北: [Northeast], 华北: [North China], 华东: [East China], 华南: [South China], 西部: [West China]}
  - name: depot
    dataset: depots
    sql: depot_name
    names: [depot, 网点, 站点]
    values: {沈阳浑南站: [Shenyang Hunnan], 义乌北苑站: [Yiwu Beiyuan], 东莞虎门站: [Dongguan Humen], 成都双流站: [Chengdu Shuangliu]}
  - {name: depot_type, dataset: depots, sql: depot_type, names: [depot type, 网点类型], values: {直营: [company-run], 加盟: [franchised]}}
  - {name: docks, dataset: depots, sql: dock_count, type: number, names: [dock count, docks, 月台数]}
  - name: origin_province
    dataset: waybills
    sql: origin_province
    names: [origin province, origin, 始发省份, 始发省, 始发地]
    values: {广东省: [Guangdong], 浙江省: [Zhejiang], 江苏省: [Jiangsu], 上海市: [Shanghai], 北京市: [Beijing], 四川省: [Sichuan], 辽宁省: [Liaoning], 山东省: [Shandong]}
  - name: dest_province
    dataset: waybills
    sql: dest_province
    names: [destination province, destination, 目的省份, 目的省, 目的地]
    values: {广东省: [Guangdong], 浙江省: [Zhejiang], 江苏省: [Jiangsu], 上海市: [Shanghai], 北京市: [Beijing], 四川省: [Sichuan], 辽宁省: [Liaoning], 山东省: [Shandong]}
  - name: product
    dataset: waybills
    sql: product_code
    names: [product, service type, 产品, 产品类型]
    values: {1: [standard express, 标快, 标准快递], 2: [next-day, 次日达], 3: [LTL, 零担], 4: [cold chain, 冷链], 5: [economy, 经济件]}
  - name: booking_channel
    dataset: waybills
    sql: book_channel
    names: [booking channel, 下单渠道]
    values: {小程序: [mini program], 热线: [hotline], 柜台: [counter], 官网: [website]}
  - name: claim_channel
    dataset: claims
    sql: claim_channel
    names: [claim channel, 报案渠道]
    values: {小程序: [mini program], 热线: [hotline], 邮件: [email]}
  - {name: pay_type, dataset: waybills, sql: pay_type, names: [payment method, 付款方式, 结算方式], values: {寄付: [prepaid], 到付: [freight collect], 月结: [on account]}}
  - {name: weight, dataset: waybills, sql: weight_kg, type: number, names: [weight, 重量, 单票重量]}
  - {name: distance, dataset: waybills, sql: distance_km, type: number, names: [distance, 运距, 里程]}
  - {name: customer, dataset: customers, sql: customer_name, names: [customer, 客户]}
  - {name: industry, dataset: customers, sql: industry, names: [industry, 行业, 客户行业], values: {电商: [e-commerce], 医药: [pharma], 汽配: [auto parts], 服装: [apparel], 食品: [food]}}
  - {name: current_tier, dataset: customers, sql: tier, names: [current tier, 当前等级], values: {普通: [basic], 白银: [silver], 黄金: [gold], 铂金: [platinum]}}
  - {name: tier_then, dataset: customers_then, sql: tier, names: [tier at shipment, 寄件时等级], values: {普通: [basic], 白银: [silver], 黄金: [gold], 铂金: [platinum]}}
  - {name: phone, dataset: customers, sql: contact_phone, names: [contact phone, 联系电话]}
  - {name: reason, dataset: claims, sql: reason, names: [claim reason, 理赔原因], values: {破损: [damage], 丢失: [loss], 延误: [delay], 受潮: [moisture]}}

metrics:
  - name: revenue
    names: [freight revenue, revenue, 运费收入, 运费, 收入, 营收]
    unit: CNY
    calibers:
      - {name: base, level: company_standard, owner: finance, definition: 基础运费，不含燃油附加费和作废运单，按揽收日期。, dataset: waybills, aggregate: SUM(freight_amt), filter: status <> 90, time: ship_date}
      - {name: all_in, level: department_standard, department: sales, names: [all-in revenue, 含油收入, 含油口径], definition: 基础运费加燃油附加费。, dataset: waybills, aggregate: SUM(freight_amt + fuel_amt), filter: status <> 90, time: ship_date}
      - {name: peak, level: temporary, expires: 2026-02-28, names: [peak-season revenue, 旺季口径收入, 旺季口径], definition: 旺季考核临时使用，运费上浮一成。, dataset: waybills, aggregate: SUM(freight_amt * 1.1), filter: status <> 90, time: ship_date}
  - name: waybill_count
    names: [waybills, shipments, waybill count, 票数, 运单数, 运单量, 件量]
    calibers:
      - {name: standard, level: company_standard, definition: 未作废的运单数。, dataset: waybills, aggregate: COUNT(*), filter: status <> 90, time: ship_date}
  - name: tonnage
    names: [tonnage, 货量, 吨位]
    unit: t
    calibers:
      - {name: standard, level: company_standard, definition: 未作废运单的总吨数。, dataset: waybills, aggregate: SUM(weight_kg) / 1000.0, filter: status <> 90, time: ship_date}
  - name: revenue_per_waybill
    names: [revenue per waybill, 单票收入, 票均收入]
    unit: CNY
    calibers:
      - {name: standard, level: company_standard, definition: 运费收入除以票数。, formula: revenue / waybill_count}
  - name: deliveries
    names: [deliveries, 签收量, 签收票数]
    calibers:
      - {name: standard, level: company_standard, definition: 已签收的运单数，按签收日期。, dataset: waybills, aggregate: COUNT(*), filter: status = 30, time: sign_time}
  - name: transit_time
    names: [average transit time, transit time, 平均时效, 时效]
    unit: hours
    calibers:
      - {name: standard, level: company_standard, definition: 揽收到签收的平均小时数，按签收日期。, dataset: waybills, aggregate: AVG(transit_hours), filter: status = 30, time: sign_time}
  - name: gross_profit
    names: [gross profit, 毛利]
    unit: CNY
    calibers:
      - {name: finance, level: department_standard, department: finance, names: [finance gross profit, 财务口径毛利, 财务口径], definition: 运费加燃油附加费减运输成本。, dataset: waybills, aggregate: SUM(freight_amt + fuel_amt - cost_amt), filter: status <> 90, time: ship_date}
      - {name: operations, level: department_standard, department: operations, names: [operations gross profit, 运营口径毛利, 运营口径], definition: 基础运费减运输成本。, dataset: waybills, aggregate: SUM(freight_amt - cost_amt), filter: status <> 90, time: ship_date}
  - name: active_customers
    names: [active customers, 活跃客户数]
    calibers:
      - {name: standard, level: company_standard, definition: 有未作废运单的签约客户数（去重）。, dataset: waybills, aggregate: COUNT(DISTINCT customer_id), filter: status <> 90, time: ship_date}
  - name: claim_amount
    names: [claim amount, claim payout, 理赔金额, 赔款]
    unit: CNY
    calibers:
      - {name: standard, level: company_standard, definition: 赔付金额（含冲回），按理赔日期。, dataset: claims, aggregate: SUM(claim_amt), time: claim_time}
  - name: claim_count
    names: [claims, claim count, 理赔笔数, 理赔件数]
    calibers:
      - {name: standard, level: company_standard, definition: 理赔记录数，按理赔日期。, dataset: claims, aggregate: COUNT(*), time: claim_time}
  - name: payout_ratio
    names: [payout ratio, 赔付率]
    unit: percent
    calibers:
      - {name: standard, level: company_standard, definition: 当期理赔金额除以当期运费收入。, formula: claim_amount / revenue}
  - name: backlog
    names: [backlog, 积压量, 积压件数]
    calibers:
      - {name: standard, level: company_standard, definition: 期末滞留在网点的件数。, dataset: depots, aggregate: SUM(backlog_cnt), over_time: last, time: snapshot_date}
  - name: senders
    names: [unique senders, senders, 寄件人数]
    calibers:
      - {name: standard, level: company_standard, definition: 一个网点一天的去重寄件人数，不能相加。, dataset: depot_days, aggregate: SUM(sender_uv), additive: false, time: stat_date}
  - name: revenue_target
    names: [revenue target, target, 收入目标, 目标]
    unit: CNY
    calibers:
      - {name: standard, level: company_standard, definition: 按大区按月下达的目标。, dataset: targets, aggregate: SUM(target_amt), whole_period: true, time: target_month}
  - name: attainment
    names: [target attainment, attainment, 目标完成率, 完成率, 达成率]
    unit: percent
    calibers:
      - {name: standard, level: company_standard, definition: 运费收入除以整期收入目标。, formula: revenue / revenue_target}
  - name: contract_customers
    names: [contract customers, 签约客户数]
    calibers:
      - {name: standard, level: company_standard, definition: 当前的签约客户数。, dataset: customers, aggregate: COUNT(*)}

terms:
  - {names: [heavy cargo, 重货, 大票货], definition: 单票 100 公斤及以上。, where: [{dimension: weight, op: gte, values: [100]}]}
  - {names: [long haul, 长途, 长途件], definition: 运距超过 1500 公里。, where: [{dimension: distance, op: gt, values: [1500]}]}
  - {names: [short haul, 短途, 短途件], definition: 运距不超过 500 公里。, where: [{dimension: distance, op: lte, values: [500]}]}
  - {names: [premium services, 高端产品], definition: 次日达和冷链。, where: [{dimension: product, op: in, values: [2, 4]}]}
  - {names: [key accounts, 大客户, KA], definition: 当前等级为黄金或铂金。, where: [{dimension: current_tier, op: in, values: [黄金, 铂金]}]}
  - {names: [Northern Division, 北方战区], definition: 东北和华北。, where: [{dimension: region, op: in, values: [东北, 华北]}]}
  - {names: [Southern Division, 南方战区], definition: 华东和华南。, where: [{dimension: region, op: in, values: [华东, 华南]}]}
  - {names: [remote areas, 偏远地区], definition: 目的地是新疆或内蒙古。, where: [{dimension: dest_province, op: in, values: [新疆维吾尔自治区, 内蒙古自治区]}]}

access:
  - group: region_chiefs
    tables: all
    sql: false
    rows:
      dim_depot_df: "region IN :regions"
      ads_region_target_1m: "region_name IN :regions"
  - group: customer_service
    tables: [dwd_waybill_di, dwd_claim_di, dim_depot_df, dim_customer_zip]
    sql: true
    deny: [dwd_waybill_di.cost_amt]
    mask: [dim_customer_zip.contact_phone]

# A small company that uses every kind of caliber and every way of keeping a table.
source: company
time_zone: America/New_York

datasets:
  - {name: stores, table: store_copies, key: [id], snapshot: dt}
  - {name: members, table: member_history, key: [id], valid: [since, till]}
  - {name: members_then, table: member_history, key: [id], valid: [since, till]}
  - name: orders
    table: order_versions
    key: [id]
    latest_by: version
    filter: deleted = 0
    lag_days: 2
    joins:
      - {to: stores, columns: {store_id: id}}
      - {to: members, columns: {member_id: id}}
      - {to: members_then, columns: {member_id: id}, as_of: ordered}
  - name: lines
    table: lines
    key: [order_id, line]
    joins: [{to: orders, columns: {order_id: id}}]
  - name: refunds
    table: refunds
    key: [id]
    partition: {column: dt, stored_as: yyyyMMdd, follows: refunded, late_days: 2}
    joins: [{to: orders, columns: {order_id: id}}]
  - name: stock
    table: stock
    key: [counted_on, store_id]
    joins: [{to: stores, columns: {store_id: id}}]
  - name: visits
    table: visits
    key: [dt, store_id]
    joins: [{to: stores, columns: {store_id: id}}]
  - {name: targets, table: targets, key: [month_id, region_name]}
  - {name: rents, table: rents, key: [month_name]}

dimensions:
  - {name: ordered, dataset: orders, sql: ordered_at, type: time}
  - {name: paid, dataset: orders, sql: paid_at, type: time}
  - {name: shipped, dataset: orders, sql: shipped_s, type: time, stored_as: epoch_s}
  - {name: refunded, dataset: refunds, sql: at_ms, type: time, stored_as: epoch_ms}
  - {name: counted, dataset: stock, sql: counted_on, type: time}
  - {name: visited, dataset: visits, sql: dt, type: time, stored_as: yyyyMMdd}
  - {name: copied, dataset: stores, sql: dt, type: time, stored_as: yyyyMMdd}
  - {name: target_month, dataset: targets, sql: month_id, type: time, stored_as: yyyyMM, grain: month}
  - {name: rent_month, dataset: rents, sql: month_name, type: time, stored_as: yyyy-MM, grain: month}
  - {name: region, dataset: stores, sql: region, also: {targets: region_name}}
  - {name: store, dataset: stores, sql: 店名}
  - {name: area, dataset: stores, sql: area, type: number}
  - {name: channel, dataset: orders, sql: channel}
  - {name: is_gift, dataset: orders, sql: is_gift}
  - {name: tier, dataset: members, sql: tier}
  - {name: tier_then, dataset: members_then, sql: tier}
  - {name: phone, dataset: members, sql: phone}
  - {name: category, dataset: lines, sql: category}
  - {name: size, dataset: lines, sql: "CASE WHEN quantity > 2 THEN 'bulk' ELSE 'small' END"}

metrics:
  - name: revenue
    calibers:
      - &revenue {name: net, level: company_standard, dataset: lines, aggregate: SUM(price * quantity),
                  filter: orders.status <> 9 OR orders.status IS NULL, time: ordered}
      - {name: gross, level: department_standard, department: marketing, dataset: lines,
         aggregate: SUM(price * quantity), time: ordered}
  - {name: revenue_to_date, calibers: [{<<: *revenue, to_date: month}]}
  - {name: median_price, calibers: [{<<: *revenue, aggregate: MEDIAN(price)}]}
  - {name: high_price, calibers: [{<<: *revenue, aggregate: PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY price)}]}
  - {name: price_range, calibers: [{<<: *revenue, aggregate: MAX(price) - MIN(price)}]}
  - name: orders
    calibers: [&orders {name: all, level: company_standard, dataset: orders, aggregate: COUNT(*), time: ordered}]
  - {name: freight, calibers: [{<<: *orders, aggregate: SUM(freight)}]}
  - {name: mean_freight, calibers: [{<<: *orders, aggregate: AVG(freight)}]}
  - {name: gifts, calibers: [{<<: *orders, aggregate: COUNT(*) FILTER (WHERE is_gift)}]}
  - {name: buyers, calibers: [{<<: *orders, aggregate: COUNT(DISTINCT member_id)}]}
  - {name: recent_buyers, calibers: [{<<: *orders, aggregate: COUNT(DISTINCT member_id), trailing_days: 30}]}
  - {name: payments, calibers: [{<<: *orders, filter: paid_at IS NOT NULL, time: paid}]}
  - {name: shipments, calibers: [{<<: *orders, time: shipped}]}
  - name: refunds
    calibers: [{name: all, level: company_standard, dataset: refunds, aggregate: SUM(cents) / 100, time: refunded}]
  - name: stock
    calibers:
      - {name: all, level: company_standard, dataset: stock, aggregate: SUM(units), time: counted, over_time: last}
  - name: open_stores
    calibers:
      - {name: all, level: company_standard, dataset: stores, aggregate: COUNT(*), filter: is_open = 1, time: copied,
         over_time: last}
  - name: footfall
    calibers: [&visits {name: all, level: company_standard, dataset: visits, aggregate: SUM(entries), time: visited}]
  - {name: visitors, calibers: [{<<: *visits, aggregate: SUM(people), additive: false}]}
  - {name: recent_footfall, calibers: [{<<: *visits, default_period: last month}]}
  - name: target
    calibers:
      - {name: all, level: company_standard, dataset: targets, aggregate: SUM(amount), time: target_month,
         whole_period: true}
  - name: rent
    calibers: [{name: all, level: company_standard, dataset: rents, aggregate: SUM(amount), time: rent_month}]
  - {name: members, calibers: [{name: all, level: company_standard, dataset: members, aggregate: COUNT(*)}]}
  - {name: order_value, calibers: [{name: all, level: company_standard, formula: revenue / orders}]}
  - {name: orders_per_gift, calibers: [{name: all, level: company_standard, formula: orders / gifts}]}
  - {name: net_revenue, calibers: [{name: all, level: company_standard, formula: revenue - refunds}]}
  - {name: kept_rate, calibers: [{name: all, level: company_standard, formula: net_revenue / revenue.gross}]}
  - {name: attainment, calibers: [{name: all, level: company_standard, formula: revenue / target}]}

terms:
  - {names: [coast], where: [{dimension: region, op: in, values: [east, 西部]}]}
  - {names: [large], where: [{dimension: area, op: gte, values: [100]}]}
  - names: [small inland]
    where: [{dimension: area, op: lt, values: ["120.5"]}, {dimension: region, op: not_in, values: [east]}]
  - {names: [loyal], definition: A word with no filter.}

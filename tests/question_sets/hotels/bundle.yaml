format: 1
source: hotels
time_zone: Asia/Shanghai

datasets:
  - {name: hotels, table: hotels, key: [id]}
  - {name: guests, table: guests, key: [id]}
  - name: bookings
    table: bookings
    key: [id]
    latest_by: version
    filter: is_deleted = 0
    joins:
      - {to: hotels, columns: {hotel_id: id}}
      - {to: guests, columns: {guest_id: id}}
  - {name: cancellations, table: cancellations, key: [id], joins: [{to: bookings, columns: {booking_id: id}}]}
  - {name: room_inventory, table: room_inventory, key: [dt, hotel_id, room_type], joins: [{to: hotels, columns: {hotel_id: id}}]}
  - {name: budgets, table: budgets, key: [month, hotel_id], joins: [{to: hotels, columns: {hotel_id: id}}]}

dimensions:
  - {name: checkin_date, dataset: bookings, sql: checkin_date, type: time, names: [check-in date, 入住日期]}
  - {name: booked_date, dataset: bookings, sql: booked_at, type: time, names: [booking date, 预订日期]}
  - {name: cancel_date, dataset: cancellations, sql: cancelled_at, type: time, stored_as: epoch_s, names: [cancellation date, 取消日期]}
  - {name: join_date, dataset: guests, sql: joined_on, type: time, names: [enrollment date, 入会日期]}
  - {name: inventory_date, dataset: room_inventory, sql: dt, type: time, stored_as: yyyyMMdd, names: [inventory date, 房态日期]}
  - {name: budget_month, dataset: budgets, sql: month, type: time, stored_as: yyyy-MM, grain: month, names: [budget month, 预算月份]}
  - {name: hotel, dataset: hotels, sql: name, names: [hotel, property, 酒店, 门店]}
  - name: hotel_city
    dataset: hotels
    sql: city
    names: [hotel city, 酒店城市]
    values: {杭州市: [Hangzhou], 成都市: [Chengdu], 深圳市: [Shenzhen], 南京市: [Nanjing], 三亚市: [Sanya], 苏州市: [Suzhou], 桂林市: [Guilin], 宁波市: [Ningbo], 广州市: [Guangzhou]}
  - name: home_city
    dataset: guests
    sql: home_city
    names: [home city, 客源城市]
    values: {杭州市: [Hangzhou], 成都市: [Chengdu], 深圳市: [Shenzhen], 南京市: [Nanjing], 武汉市: [Wuhan], 西安市: ["Xi'an"], 长沙市: [Changsha]}
  - name: province
    dataset: hotels
    sql: province
    names: [province, 省份, 省]
    values: {浙江省: [Zhejiang], 江苏省: [Jiangsu], 广东省: [Guangdong], 广西壮族自治区: [Guangxi], 四川省: [Sichuan], 海南省: [Hainan], 云南省: [Yunnan]}
  - {name: brand, dataset: hotels, sql: brand, names: [brand, flag, 品牌], values: {云栖: [Cloudrest], 悦途: [Joyway], 山海居: [Shanhai House]}}
  - {name: floors, dataset: hotels, sql: floors, type: number, names: [floor count, 楼层数]}
  - name: channel
    dataset: bookings
    sql: channel
    names: [channel, booking channel, 渠道, 预订渠道]
    values: {CTRIP: [Ctrip, 携程], FLIGGY: [Fliggy, 飞猪], BCOM: [Booking.com, 缤客], WEB: [website, 官网], DESK: [front desk, 前台], CORP: [corporate, 协议客户]}
  - name: signup_channel
    dataset: guests
    sql: signup_channel
    names: [signup channel, 注册渠道]
    values: {WEB: [website, 官网], DESK: [front desk, 前台], BANK: [bank partner, 银行联名]}
  - name: room_type
    dataset: bookings
    sql: room_type
    also: {room_inventory: room_type}
    names: [room type, 房型]
    values: {大床房: [king room, king], 双床房: [twin room, twin, 标间], 套房: [suite], 亲子房: [family room]}
  - {name: status, dataset: bookings, sql: status, names: [booking status, 预订状态], values: {1: [stayed, 已入住], 8: [no-show, 未到店], 9: [cancelled, 已取消]}}
  - {name: stay_length, dataset: bookings, sql: nights, type: number, names: [stay length, 连住天数]}
  - {name: lead_days, dataset: bookings, sql: lead_days, type: number, names: [lead time, lead days, 提前天数]}
  - {name: tier, dataset: guests, sql: tier, names: [loyalty level, tier, 会员等级], values: {1: [Classic, 经典卡], 2: [Silver, 银卡], 3: [Platinum, 白金卡], 4: [Diamond, 钻石卡]}}
  - {name: age, dataset: guests, sql: age, type: number, names: [age, guest age, 年龄]}
  - name: reason
    dataset: cancellations
    sql: reason
    names: [cancellation reason, reason, 取消原因]
    values: {航班延误: [flight delay], 天气原因: [weather], 重复下单: [duplicate], 价格更低: [cheaper elsewhere], 行程变更: [change of plans]}

metrics:
  - name: room_revenue
    names: [room revenue, revenue, 客房收入, 房费收入, 营收]
    unit: CNY
    calibers:
    - {name: stayed, level: company_standard, definition: 'Room charges of stays, by check-in date.', dataset: bookings, aggregate: SUM(room_fen) / 100.0, time: checkin_date, filter: status = 1}
    - name: net
      level: department_standard
      definition: Room charges less commission.
      dataset: bookings
      aggregate: SUM(room_fen - COALESCE(commission_fen, 0)) / 100.0
      department: distribution
      names: [net room revenue, 扣佣后收入]
      time: checkin_date
      filter: status = 1
    - name: summer
      level: temporary
      definition: 'For the 2025 summer contest: no-shows count too.'
      dataset: bookings
      aggregate: SUM(room_fen) / 100.0
      expires: 2025-09-30
      names: [summer contest revenue, 暑期竞赛口径收入]
      time: checkin_date
      filter: status <> 9
  - name: room_nights
    names: [room nights, 间夜数, 间夜量, 间夜]
    calibers:
    - {name: stayed, level: company_standard, definition: 'Nights of stays, by check-in date.', dataset: bookings, aggregate: SUM(nights), time: checkin_date, filter: status = 1}
  - name: booking_count
    names: [bookings, reservations, 预订量, 预订单数]
    calibers:
    - {name: made, level: company_standard, definition: 'Bookings of any status, by booking date.', dataset: bookings, aggregate: COUNT(*), time: booked_date}
  - name: guest_count
    names: [unique guests, 住客人数, 住客数]
    calibers:
    - {name: distinct, level: company_standard, definition: Distinct identified guests who stayed., dataset: bookings, aggregate: COUNT(DISTINCT guest_id), time: checkin_date, filter: status = 1}
  - name: commission
    names: [commission, 佣金, 佣金支出]
    unit: CNY
    calibers:
    - {name: paid, level: company_standard, definition: Commission on stays., dataset: bookings, aggregate: SUM(commission_fen) / 100.0, time: checkin_date, filter: status = 1}
  - name: profit
    names: [operating profit, GOP, 经营利润]
    unit: CNY
    calibers:
    - name: finance
      level: department_standard
      definition: Room charges less cost and commission.
      dataset: bookings
      aggregate: SUM(room_fen - cost_fen - COALESCE(commission_fen, 0)) / 100.0
      department: finance
      names: [finance GOP, 财务口径经营利润, 财务口径]
      time: checkin_date
      filter: status = 1
    - name: operations
      level: department_standard
      definition: Room charges less cost.
      dataset: bookings
      aggregate: SUM(room_fen - cost_fen) / 100.0
      department: operations
      names: [operations GOP, 运营口径经营利润, 运营口径]
      time: checkin_date
      filter: status = 1
  - name: cancel_count
    names: [cancellations, 取消量, 取消单数]
    calibers:
    - {name: logged, level: company_standard, definition: Cancellations by cancellation date., dataset: cancellations, aggregate: COUNT(*), time: cancel_date}
  - name: cancel_fee
    names: [cancellation fees, 取消手续费, 违约金]
    unit: CNY
    calibers:
    - {name: charged, level: company_standard, definition: Fees by cancellation date., dataset: cancellations, aggregate: SUM(fee_fen) / 100.0, time: cancel_date}
  - name: new_members
    names: [new members, enrollments, 新增会员数, 新增会员]
    calibers:
    - {name: joined, level: company_standard, definition: Guests who joined the loyalty programme., dataset: guests, aggregate: COUNT(*), time: join_date}
  - name: sellable_rooms
    names: [sellable rooms, room inventory, 可售房量, 客房库存]
    calibers:
    - {name: balance, level: company_standard, definition: Rooms open for sale at the last count., dataset: room_inventory, aggregate: SUM(sellable), over_time: last, time: inventory_date}
  - name: budget
    names: [budget, revenue budget, 预算, 收入预算]
    unit: CNY
    calibers:
    - {name: approved, level: company_standard, definition: Monthly room revenue budget., dataset: budgets, aggregate: SUM(amount), whole_period: true, time: budget_month}
  - name: hotel_count
    names: [hotel count, number of hotels, 酒店数量]
    calibers:
    - {name: current, level: company_standard, definition: Hotels in the group now., dataset: hotels, aggregate: COUNT(*)}
  - name: adr
    names: [ADR, average daily rate, 平均房价]
    unit: CNY
    calibers:
    - {name: standard, level: company_standard, definition: Room revenue per room night., formula: room_revenue / room_nights}
  - name: cancel_rate
    names: [cancellation rate, 取消率]
    unit: percent
    calibers:
    - {name: standard, level: company_standard, definition: Cancellations over bookings., formula: cancel_count / booking_count}
  - name: attainment
    names: [budget attainment, 预算完成率, 预算达成率]
    unit: percent
    calibers:
    - {name: standard, level: company_standard, definition: Room revenue over budget., formula: room_revenue / budget}

terms:
  - {names: [East region, 东区, 东部大区], definition: Zhejiang and Jiangsu., where: [{dimension: province, op: in, values: [浙江省, 江苏省]}]}
  - {names: [South region, 南区, 南部大区], definition: Guangdong with Guangxi and Hainan., where: [{dimension: province, op: in, values: [广东省, 广西壮族自治区, 海南省]}]}
  - {names: [OTA, 在线旅行社], definition: The three travel platforms., where: [{dimension: channel, op: in, values: [CTRIP, FLIGGY, BCOM]}]}
  - {names: [elite members, 高卡会员, 高卡], definition: Platinum and Diamond., where: [{dimension: tier, op: in, values: [3, 4]}]}
  - {names: [long stay, 长住], definition: Five nights or more., where: [{dimension: stay_length, op: gte, values: [5]}]}
  - {names: [early bird, 早鸟], definition: Booked 21 days or more ahead., where: [{dimension: lead_days, op: gte, values: [21]}]}
  - {names: [shoulder season, 平季], definition: The weeks between peak and low season; each hotel sets its own.}

access:
  - group: area_managers
    tables: all
    sql: false
    rows: {hotels: "province IN :provinces"}
  - group: loyalty_team
    tables: [hotels, guests, bookings, cancellations]
    sql: true
    deny: [bookings.cost_fen, bookings.commission_fen]
    mask: [guests.phone]

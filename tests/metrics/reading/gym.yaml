# A made-up chain of gyms. The reader needs no data, so these definitions stand alone.
source: gym
fiscal_year_start: 4
datasets:
  - {name: clubs, table: clubs, key: [id]}
  - {name: members, table: members, key: [id]}
  - {name: coaches, table: coaches, key: [id]}
  - name: visits
    table: visits
    key: [id]
    joins: [{to: clubs, columns: {club_id: id}}, {to: members, columns: {member_id: id}}]
  - name: bookings
    table: bookings
    key: [id]
    joins: [{to: visits, columns: {visit_id: id}}, {to: coaches, columns: {coach_id: id}}]
  - {name: wallets, table: wallets, key: [day, member_id], joins: [{to: members, columns: {member_id: id}}]}
dimensions:
  - {name: visit_date, dataset: visits, sql: day, type: time, names: [visit date, 到访日期]}
  - {name: joined, dataset: members, sql: joined, type: time, names: [join date, 入会日期]}
  - {name: wallet_date, dataset: wallets, sql: day, type: time, names: [wallet date]}
  - {name: club, dataset: clubs, sql: name, names: [club, 场馆]}
  - {name: city, dataset: clubs, sql: city, names: [city, 城市], values: {苏州市: [Suzhou], 西安市: [Xi'an], 大连市: [Dalian]}}
  - {name: home_city, dataset: members, sql: city, names: [home city, 居住城市], values: {苏州市: [Suzhou]}}
  - {name: shuttle_from, dataset: visits, sql: start, names: [shuttle origin, 始发站]}
  - {name: shuttle_to, dataset: visits, sql: stop, names: [shuttle destination, 到达站]}
  - {name: area, dataset: clubs, sql: area, type: number, names: [floor area, 面积]}
  - {name: stay, dataset: visits, sql: stay, type: number, names: [stay, 停留时长]}
  - {name: power, dataset: visits, sql: power, type: number, names: [wattage, watts, 功率, 瓦数]}
  - {name: age, dataset: members, sql: age, type: number, names: [age, 年龄]}
  - {name: sport, dataset: bookings, sql: sport, names: [sport, 项目], values: {yoga: [瑜伽], boxing: [拳击], swimming: [游泳]}}
  - {name: coach, dataset: coaches, sql: name, names: [coach, 教练]}
  - {name: coach_sport, dataset: coaches, sql: sport, names: [coach sport, 教练项目], values: {yoga: [瑜伽]}}
  - {name: plan, dataset: members, sql: plan, names: [member plan, plan, 会员套餐], values: {1: [basic, 基础版, basic bookings], 2: [Annual, 年卡], 3: [Delta], 4: [Quick], 5: [Check]}}
  - {name: grade, dataset: coaches, sql: grade, names: [grade, 级别]}
metrics:
  - name: fees
    names: [fees, income, 课时费, 收入, 预约金额]
    unit: CNY
    better: higher
    calibers:
      - {name: net, level: company_standard, dataset: bookings, aggregate: SUM(fee), time: visit_date}
      - {name: list, level: department_standard, department: marketing, names: [list fees, 原价课时费],
         dataset: bookings, aggregate: SUM(list_fee), time: visit_date}
  - name: visits
    names: [visits, 到访次数]
    calibers: [{name: all, level: company_standard, dataset: visits, aggregate: COUNT(*), time: visit_date}]
  - name: bookings
    names: [booking count, 预约数, 单量]
    calibers: [{name: all, level: company_standard, dataset: bookings, aggregate: COUNT(*), time: visit_date}]
  - name: profit
    names: [profit, 利润]
    unit: CNY
    calibers:
      - {name: finance, level: department_standard, department: finance, names: [finance profit, 财务口径利润, 财务口径],
         dataset: bookings, aggregate: SUM(fee - cost), time: visit_date}
      - {name: operations, level: department_standard, department: operations, names: [运营口径利润],
         dataset: bookings, aggregate: SUM(fee - wage), time: visit_date}
  - name: margin
    names: [margin, 利润率]
    unit: percent
    calibers: [{name: standard, level: company_standard, formula: profit / fees}]
  - name: retention
    names: [30-day retention, 30日留存率]
    unit: percent
    calibers: [{name: standard, level: company_standard, dataset: members, aggregate: AVG(stayed), time: joined}]
  - name: balance
    names: [wallet balance, 储值余额]
    unit: CNY
    calibers: [{name: closing, level: company_standard, dataset: wallets, aggregate: SUM(amount), time: wallet_date, over_time: last}]
  - name: quota
    names: [quota, 任务额]
    calibers:
      - {name: plan, level: company_standard, dataset: bookings, aggregate: SUM(fee), time: visit_date, whole_period: true}
  - name: goal
    names: [goal, 年度指标]
    calibers:
      - {name: plan, level: company_standard, dataset: bookings, aggregate: SUM(list_fee), time: visit_date, whole_period: true}
  - name: attainment
    names: [attainment, 达成率]
    unit: percent
    calibers: [{name: standard, level: company_standard, formula: fees / goal}]
  - name: queue
    names: [queue time, 排队时长]
    unit: minutes
    calibers: [{name: mean, level: company_standard, dataset: visits, aggregate: AVG(queued), time: visit_date}]
  - name: lessons
    names: [私教课数]
    calibers: [{name: all, level: company_standard, dataset: bookings, aggregate: COUNT(*), filter: is_private = 1, time: visit_date}]
  - name: lesson_fees
    names: [私教收入]
    calibers: [{name: all, level: company_standard, dataset: bookings, aggregate: SUM(fee), filter: is_private = 1, time: visit_date}]
  - name: visitors
    names: [visitors]
    calibers: [{name: all, level: company_standard, dataset: visits, aggregate: COUNT(DISTINCT member_id), time: visit_date}]
terms:
  - {names: [coast, 沿海], definition: Clubs by the sea., where: [{dimension: city, op: in, values: [大连市, 青岛市]}]}
  - {names: [inland, 内陆], where: [{dimension: city, op: in, values: [西安市]}]}
  - {names: [flagships, 旗舰馆], where: [{dimension: area, op: gte, values: [2000]}]}
periods:
  - {names: [summer camp, 暑期档], dates: {2025: [2025-07-01, 2025-08-20]}}

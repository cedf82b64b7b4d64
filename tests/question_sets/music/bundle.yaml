format: 1
source: music
time_zone: UTC

datasets:
  - {name: reps, table: reps, key: [id]}
  - {name: artists, table: artists, key: [id]}
  - {name: tracks, table: tracks, key: [id], latest_by: version, joins: [{to: artists, columns: {artist_id: id}}]}
  - {name: customers, table: customers, key: [id], filter: is_deleted = 0, joins: [{to: reps, columns: {rep_id: id}}]}
  - {name: invoices, table: invoices, key: [id], joins: [{to: customers, columns: {customer_id: id}}]}
  - {name: lines, table: invoice_lines, key: [id], joins: [{to: invoices, columns: {invoice_id: id}}, {to: tracks, columns: {track_id: id}}]}
  - {name: refunds, table: refunds, key: [id], joins: [{to: invoices, columns: {invoice_id: id}}]}
  - {name: gift_balances, table: gift_balances, key: [dt, card_type]}
  - {name: targets, table: targets, key: [month, country]}

dimensions:
  - {name: invoice_date, dataset: invoices, sql: issued_at, type: time, names: [invoice date, 开票日期]}
  - {name: refund_date, dataset: refunds, sql: refunded_epoch, type: time, stored_as: epoch_s, names: [refund date, 退款日期]}
  - {name: join_date, dataset: customers, sql: joined_on, type: time, names: [join date, 注册日期]}
  - {name: balance_date, dataset: gift_balances, sql: dt, type: time, stored_as: yyyyMMdd, names: [balance date, 余额日期]}
  - {name: target_month, dataset: targets, sql: month, type: time, stored_as: yyyy-MM, grain: month, names: [target month, 目标月份]}
  - name: billing_country
    dataset: invoices
    sql: billing_country
    also: {targets: country}
    names: [billing country, 账单国家]
    values: {United States: [USA, 美国], China: [中国], Canada: [加拿大], Germany: [德国], France: [法国], Japan: [日本], United Kingdom: [UK, 英国], Brazil: [巴西]}
  - name: customer_country
    dataset: customers
    sql: country
    names: [customer country, 客户国家]
    values: {United States: [USA, 美国], China: [中国], Canada: [加拿大], Germany: [德国], France: [法国], Japan: [日本], United Kingdom: [UK, 英国], Brazil: [巴西]}
  - name: artist_country
    dataset: artists
    sql: country
    names: [artist country, 艺人国家]
    values: {United States: [USA, 美国], China: [中国], Canada: [加拿大], Germany: [德国], Japan: [日本], United Kingdom: [UK, 英国], Iceland: [冰岛]}
  - {name: artist, dataset: artists, sql: name, names: [artist, performer, 艺人, 歌手]}
  - {name: track, dataset: tracks, sql: title, names: [track, title, 曲目, 作品]}
  - name: genre
    dataset: tracks
    sql: genre
    names: [genre, 流派, 曲风]
    values: {Rock: [摇滚], Pop: [流行], Jazz: [爵士], Folk: [民谣], Electronic: [电子乐], Classical: [古典], Hip-Hop: [嘻哈], R&B: [节奏布鲁斯], Holiday: [节日], Mystery: [悬疑], Biography: [传记], Sci-Fi: [science fiction, 科幻]}
  - {name: format, dataset: lines, sql: format, names: [format, file format, 格式, 文件格式]}
  - {name: duration, dataset: tracks, sql: minutes, type: number, names: [duration, running time, 时长]}
  - {name: unit_price, dataset: lines, sql: price_cents / 100.0, type: number, names: [unit price, 单价]}
  - {name: age, dataset: customers, sql: age, type: number, names: [customer age, age, 客户年龄, 年龄]}
  - name: payment
    dataset: invoices
    sql: payment
    names: [payment method, 支付方式]
    values: {1: [credit card, 信用卡], 2: [PayPal, 贝宝], 3: [Alipay, 支付宝], 4: [store credit, 商店积分]}
  - {name: device, dataset: invoices, sql: device, names: [device, 设备, 终端], values: {Android: [安卓], Web: [网页端], Smart Speaker: [智能音箱]}}
  - {name: campaign, dataset: invoices, sql: campaign, names: [campaign, 活动], values: {Holiday: [节日], Back to School: [开学季], 2-for-1: [买一送一]}}
  - {name: plan, dataset: customers, sql: plan, names: [plan, membership plan, 套餐], values: {Basic: [基础版], Plus: [进阶版], Family: [家庭版], Student: [学生版]}}
  - {name: rep, dataset: reps, sql: name, names: [support rep, rep, 客服代表, 客服]}
  - {name: email, dataset: customers, sql: email, names: [customer email, 客户邮箱]}
  - name: reason
    dataset: refunds
    sql: reason
    names: [refund reason, reason, 退款原因, 原因]
    values: {Duplicate Purchase: [重复购买], Playback Error: [播放故障], Wrong Item: [买错了], Changed Mind: [不想要了]}
  - {name: card_type, dataset: gift_balances, sql: card_type, names: [card type, 卡类型], values: {Digital: [电子卡], Plastic: [实体卡], Corporate: [企业卡]}}

metrics:
  - name: revenue
    names: [revenue, sales, 销售额, 收入]
    unit: USD
    calibers:
      - {name: billed, level: company_standard, owner: finance, definition: Line value after discount on paid invoices., dataset: lines, aggregate: SUM(price_cents * quantity - discount_cents) / 100.0, filter: "invoices.status = 'paid'", time: invoice_date}
      - {name: list, level: department_standard, department: marketing, names: [list revenue, GMV, 标价销售额], definition: Line value before discount on paid invoices., dataset: lines, aggregate: SUM(price_cents * quantity) / 100.0, filter: "invoices.status = 'paid'", time: invoice_date}
      - {name: migration, level: temporary, expires: 2026-03-31, names: [migration revenue, 迁移口径收入], definition: Includes void invoices during the billing migration., dataset: lines, aggregate: SUM(price_cents * quantity - discount_cents) / 100.0, time: invoice_date}
  - name: units
    names: [units sold, downloads, 销量, 下载量]
    calibers:
      - {name: paid, level: company_standard, definition: Copies on paid invoices., dataset: lines, aggregate: SUM(quantity), filter: "invoices.status = 'paid'", time: invoice_date}
  - name: invoice_count
    names: [invoices, invoice count, orders, 订单数, 订单量]
    calibers:
      - {name: paid, level: company_standard, definition: Paid invoices., dataset: invoices, aggregate: COUNT(*), filter: "status = 'paid'", time: invoice_date}
  - name: buyers
    names: [buyers, paying customers, 付费用户数, 购买人数]
    calibers:
      - {name: distinct, level: company_standard, definition: Distinct customer ids on paid invoices; guests are left out., dataset: invoices, aggregate: COUNT(DISTINCT customer_id), filter: "status = 'paid'", time: invoice_date}
  - name: tax
    names: [tax collected, sales tax, 税额]
    unit: USD
    calibers:
      - {name: paid, level: company_standard, definition: Tax on paid invoices; not split by line., dataset: invoices, aggregate: SUM(tax_cents) / 100.0, filter: "status = 'paid'", time: invoice_date}
  - name: royalties
    names: [royalties, royalty cost, 版税]
    unit: USD
    calibers:
      - {name: accrued, level: company_standard, definition: Royalties on paid invoices., dataset: lines, aggregate: SUM(royalty_cents) / 100.0, filter: "invoices.status = 'paid'", time: invoice_date}
  - name: contribution
    names: [contribution, 贡献利润]
    unit: USD
    calibers:
      - {name: finance, level: department_standard, department: finance, names: [finance contribution, 财务口径贡献利润, 财务口径], definition: Revenue less royalties and hosting., dataset: lines, aggregate: SUM(price_cents * quantity - discount_cents - royalty_cents - hosting_cents) / 100.0, filter: "invoices.status = 'paid'", time: invoice_date}
      - {name: catalog, level: department_standard, department: catalog, names: [catalog contribution, 曲库口径贡献利润, 曲库口径], definition: Revenue less royalties., dataset: lines, aggregate: SUM(price_cents * quantity - discount_cents - royalty_cents) / 100.0, filter: "invoices.status = 'paid'", time: invoice_date}
  - name: refund_amount
    names: [refund amount, 退款金额]
    unit: USD
    calibers:
      - {name: issued, level: company_standard, definition: Money returned by refund date; booked on the whole invoice., dataset: refunds, aggregate: SUM(amount_cents) / 100.0, time: refund_date}
  - name: signups
    names: [signups, new customers, 新增用户数, 注册人数]
    calibers:
      - {name: joined, level: company_standard, definition: Accounts opened and not deleted., dataset: customers, aggregate: COUNT(*), time: join_date}
  - name: gift_balance
    names: [gift card balance, gift-card liability, 礼品卡余额]
    unit: USD
    calibers:
      - {name: closing, level: company_standard, definition: Unspent value at the end of the day., dataset: gift_balances, aggregate: SUM(balance_cents) / 100.0, over_time: last, time: balance_date}
  - name: catalog_size
    names: [catalog size, 曲库规模]
    calibers:
      - {name: current, level: company_standard, definition: Titles in the catalog now., dataset: tracks, aggregate: COUNT(*)}
  - name: target
    names: [revenue target, sales target, 销售目标]
    unit: USD
    calibers:
      - {name: budget, level: company_standard, definition: Monthly target for each billing country., dataset: targets, aggregate: SUM(target_cents) / 100.0, time: target_month, whole_period: true}
  - name: aov
    names: [average invoice value, AOV, 客单价]
    unit: USD
    calibers:
      - {name: standard, level: company_standard, definition: Revenue per paid invoice., formula: revenue / invoice_count}
  - name: refund_rate
    names: [refund rate, 退款率]
    unit: percent
    calibers:
      - {name: standard, level: company_standard, definition: Refund amount over revenue., formula: refund_amount / revenue}
  - name: royalty_rate
    names: [royalty rate, 版税率]
    unit: percent
    calibers:
      - {name: standard, level: company_standard, definition: Royalties over revenue., formula: royalties / revenue}

terms:
  - {names: [audiobooks, 有声书], definition: The spoken-word genres., where: [{dimension: genre, op: in, values: [Mystery, Biography, Sci-Fi]}]}
  - {names: [lossless, 无损], definition: FLAC and Hi-Res 24 files., where: [{dimension: format, op: in, values: [FLAC, Hi-Res 24]}]}
  - {names: [Europe, 欧洲], definition: Billed in Europe., where: [{dimension: billing_country, op: in, values: [Germany, France, United Kingdom]}]}
  - {names: [North America, 北美], definition: Billed in the USA or Canada., where: [{dimension: billing_country, op: in, values: [United States, Canada]}]}
  - {names: [mobile, 移动端], definition: Bought on iOS or Android., where: [{dimension: device, op: in, values: [iOS, Android]}]}
  - {names: [young listeners, 年轻用户], definition: Customers under 30., where: [{dimension: age, op: lt, values: [30]}]}

access:
  - group: country_leads
    tables: all
    sql: false
    rows: {invoices: "billing_country IN :countries"}
  - group: catalog
    tables: [invoice_lines, invoices, tracks, artists, customers]
    sql: true
    deny: [invoice_lines.hosting_cents]
    mask: [customers.email]

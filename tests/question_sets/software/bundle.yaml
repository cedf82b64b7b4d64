format: 1
source: software
datasets:
- name: invoices
  table: invoices
  key: [id]
  filter: is_deleted = 0
  joins:
  - to: accounts
    columns: {account_id: id}
  - to: plans
    columns: {plan_id: id}
- name: tickets
  table: tickets
  key: [id]
  latest_by: version
  joins:
  - to: accounts
    columns: {account_id: id}
- name: balances
  table: subscription_balances
  key: [balance_date, account_id]
  joins:
  - to: accounts
    columns: {account_id: id}
  - to: plans
    columns: {plan_id: id}
- name: targets
  table: targets
  key: [month, segment]
- name: accounts
  table: accounts
  key: [id]
- name: plans
  table: plans
  key: [id]
dimensions:
- name: invoice_date
  dataset: invoices
  sql: invoice_date
  names: [invoice date, 开票日期]
  type: time
- name: opened_date
  dataset: tickets
  sql: opened_on
  names: [ticket date, 工单日期]
  type: time
  stored_as: yyyyMMdd
- name: balance_date
  dataset: balances
  sql: balance_date
  names: [balance date, 余额日期]
  type: time
- name: target_month
  dataset: targets
  sql: month
  names: [target month, 目标月份]
  type: time
  stored_as: yyyy-MM
  grain: month
- name: account
  dataset: accounts
  sql: name
  names: [account, customer, client, 客户]
- name: industry
  dataset: accounts
  sql: industry
  names: [industry, vertical, 行业]
  values:
    Retail: [零售]
    Banking: [银行业]
    Healthcare: [医疗]
    Education: [教育]
    Media: [传媒]
    Travel: [旅游]
    Oil & Gas: [油气]
    IT: [信息技术]
- name: account_country
  dataset: accounts
  sql: country
  names: [account country, HQ country, 客户国家, 总部国家]
  values:
    United Kingdom: [UK, Britain, 英国]
    United States: [USA, US, 美国]
    Germany: [德国]
    France: [法国]
    Ireland: [爱尔兰]
    Turkey: [土耳其]
    China: [中国]
    Singapore: [新加坡]
    Japan: [日本]
- name: billing_country
  dataset: invoices
  sql: billing_country
  names: [billing country, 账单国家]
  values:
    United Kingdom: [UK, Britain, 英国]
    United States: [USA, US, 美国]
    Germany: [德国]
    France: [法国]
    Ireland: [爱尔兰]
    Turkey: [土耳其]
    China: [中国]
    Singapore: [新加坡]
    Japan: [日本]
- name: segment
  dataset: accounts
  sql: segment
  names: [segment, 客群]
  values:
    SMB: [小微]
    Mid-Market: [中端市场]
    Enterprise: [大企业]
  also: {targets: segment}
- name: account_manager
  dataset: accounts
  sql: owner
  names: [account manager, rep, 客户经理]
  values:
    Will Porter: [Will]
    Priya Nair: [Priya]
    Mark Day: [Mark]
    Chen Jing: [陈静]
    Sofia Rossi: [Sofia]
- name: contact_email
  dataset: accounts
  sql: contact_email
  names: [contact email, 联系邮箱]
- name: headcount
  dataset: accounts
  sql: employees
  names: [headcount, employees, 员工人数]
  type: number
- name: plan
  dataset: plans
  sql: name
  names: [plan, tier, 套餐]
  values:
    Starter: [入门版]
    Team: [团队版]
    Growth: [成长版]
    Pro: [专业版]
    Pro Plus: [专业增强版]
    Enterprise: [旗舰版]
- name: contract_type
  dataset: invoices
  sql: billing_cycle
  names: [contract type, 合同类型]
  values:
    rolling: [滚动续约]
    prepaid: [预付]
    multi-year: [多年期]
- name: invoice_status
  dataset: invoices
  sql: status
  names: [invoice status, 发票状态]
  values:
    paid: [已付]
    overdue: [逾期]
    disputed: [有争议]
    void: [作废]
- name: payment_method
  dataset: invoices
  sql: payment_method
  names: [payment method, 付款方式]
  values:
    card: [信用卡]
    wire: [bank transfer, 电汇]
    direct debit: [自动扣款]
    check: [cheque, 支票]
- name: invoice_value
  dataset: invoices
  sql: amount
  names: [invoice value, 票面金额]
  type: number
- name: priority
  dataset: tickets
  sql: priority
  names: [priority, 优先级]
  values:
    Low: [低优先级]
    Normal: [普通]
    High: [高优先级]
    Urgent: [紧急]
- name: channel
  dataset: tickets
  sql: channel
  names: [channel, support channel, 渠道]
  values:
    email: [邮件]
    chat: [在线聊天]
    phone: [电话]
    portal: [门户]
- name: topic
  dataset: tickets
  sql: topic
  names: [topic, 问题类型]
  values:
    Login: [登录]
    Export: [导出]
    Bug: [缺陷]
    How-to: [使用咨询]
    API: [接口]
    Performance: [性能]
- name: first_reply
  dataset: tickets
  sql: first_reply_minutes
  names: [first reply minutes, 首响分钟数]
  type: number
metrics:
- name: billings
  names: [billings, revenue, sales, 开票额, 收入]
  unit: GBP
  calibers:
  - name: net
    level: company_standard
    definition: Invoice value after discount, void invoices left out.
    dataset: invoices
    aggregate: SUM(amount - discount)
    time: invoice_date
    filter: status <> 'void'
    owner: finance
    names: [net billings, 净开票额]
  - name: gross
    level: department_standard
    definition: Invoice value before discount, void invoices left out.
    dataset: invoices
    aggregate: SUM(amount)
    time: invoice_date
    filter: status <> 'void'
    department: sales
    names: [gross billings, 折前开票额]
  - name: series_b
    level: temporary
    definition: Every invoice raised, used for the Series B round.
    dataset: invoices
    aggregate: SUM(amount)
    time: invoice_date
    expires: '2025-12-31'
    names: [pitch deck billings, 融资口径开票额]
- name: invoice_count
  names: [invoices, invoice count, 发票数]
  calibers:
  - {name: standard, level: company_standard, definition: 'Invoices raised, void ones left out.', dataset: invoices, aggregate: COUNT(*),
    time: invoice_date, filter: status <> 'void'}
- name: discounts
  names: [discounts, discount amount, 折扣额]
  unit: GBP
  calibers:
  - {name: standard, level: company_standard, definition: Discount on invoices that are not void., dataset: invoices, aggregate: SUM(discount),
    time: invoice_date, filter: status <> 'void'}
- name: seats_sold
  names: [seats sold, seats billed, 售出席位数]
  calibers:
  - {name: standard, level: company_standard, definition: Seats on invoices that are not void., dataset: invoices, aggregate: SUM(seats),
    time: invoice_date, filter: status <> 'void'}
- name: billed_accounts
  names: [billed accounts, 开票客户数]
  calibers:
  - {name: standard, level: company_standard, definition: Distinct account ids on invoices that are not void., dataset: invoices, aggregate: COUNT(DISTINCT
      account_id), time: invoice_date, filter: status <> 'void'}
- name: average_invoice
  names: [average invoice size, 平均发票金额]
  unit: GBP
  calibers:
  - {name: standard, level: company_standard, definition: Billings per invoice., formula: billings / invoice_count}
- name: mrr
  names: [MRR, monthly recurring revenue, 月度经常性收入]
  unit: GBP
  calibers:
  - {name: standard, level: company_standard, definition: Recurring monthly value on the balance date., dataset: balances, aggregate: SUM(mrr),
    time: balance_date, over_time: last}
- name: arr
  names: [ARR, annual recurring revenue, 年度经常性收入]
  unit: GBP
  calibers:
  - {name: standard, level: company_standard, definition: Twelve times MRR., formula: mrr * 12}
- name: active_seats
  names: [active seats, 在用席位数]
  calibers:
  - {name: standard, level: company_standard, definition: Seats under subscription on the balance date., dataset: balances, aggregate: SUM(seats),
    time: balance_date, over_time: last}
- name: tickets
  names: [tickets, support tickets, ticket volume, 工单数, 工单量]
  calibers:
  - {name: standard, level: company_standard, definition: Tickets opened., dataset: tickets, aggregate: COUNT(*), time: opened_date}
- name: escalations
  names: [escalations, 升级工单数]
  calibers:
  - {name: standard, level: company_standard, definition: Tickets that were escalated., dataset: tickets, aggregate: COUNT(*), time: opened_date,
    filter: escalated = 1}
- name: escalation_rate
  names: [escalation rate, 升级率]
  unit: percent
  calibers:
  - {name: standard, level: company_standard, definition: Escalations per ticket., formula: escalations / tickets}
- name: csat
  names: [CSAT, satisfaction score, 满意度]
  calibers:
  - {name: standard, level: company_standard, definition: 'Mean rating of rated tickets, 1 to 5.', dataset: tickets, aggregate: AVG(csat),
    time: opened_date}
- name: sla_breaches
  names: [SLA breaches, SLA违约数]
  calibers:
  - name: reply
    level: department_standard
    definition: First reply later than 120 minutes.
    dataset: tickets
    aggregate: COUNT(*)
    time: opened_date
    filter: first_reply_minutes > 120
    department: support
    names: [reply breaches, 响应超时数]
  - name: resolution
    level: department_standard
    definition: Resolution later than 48 hours.
    dataset: tickets
    aggregate: COUNT(*)
    time: opened_date
    filter: resolution_hours > 48
    department: customer_success
    names: [resolution breaches, 解决超时数]
- name: billings_target
  names: [billings target, quota, 开票目标]
  unit: GBP
  calibers:
  - {name: standard, level: company_standard, definition: Target by month and segment., dataset: targets, aggregate: SUM(amount), time: target_month,
    whole_period: true}
terms:
- names: [APAC, 亚太]
  definition: Accounts based in China, Singapore or Japan.
  where:
  - dimension: account_country
    op: in
    values: [China, Singapore, Japan]
- names: [UKI, 英爱区]
  definition: Accounts based in the UK or Ireland.
  where:
  - dimension: account_country
    op: in
    values: [United Kingdom, Ireland]
- names: [self-serve, 自助套餐]
  definition: The Starter and Team plans.
  where:
  - dimension: plan
    op: in
    values: [Starter, Team]
- names: [regulated industries, 强监管行业]
  definition: Banking, Healthcare, Oil & Gas.
  where:
  - dimension: industry
    op: in
    values: [Banking, Healthcare, Oil & Gas]
- names: [big deals, 大单]
  definition: Invoice value of 5,000 or more.
  where:
  - dimension: invoice_value
    op: gte
    values: [5000]
- names: [whales, 鲸鱼客户]
  definition: Accounts with 1,800 employees or more.
  where:
  - dimension: headcount
    op: gte
    values: [1800]
access:
- group: account_managers
  tables: all
  sql: true
  rows: {accounts: 'owner = :rep'}
- group: support
  tables: [tickets, accounts]
  deny: [accounts.employees]
  mask: [accounts.contact_email]

format: 1
source: clinics
time_zone: Asia/Shanghai
datasets:
- name: clinics
  table: clinics
  key: [id]
- name: doctors
  table: doctors
  key: [id]
- name: patients
  table: patients
  key: [id]
- name: items
  table: items
  key: [id]
- name: appointments
  table: appointments
  key: [id]
  latest_by: version
  filter: is_deleted = 0
  joins:
  - to: clinics
    columns: {clinic_id: id}
  - to: doctors
    columns: {doctor_id: id}
  - to: patients
    columns: {patient_id: id}
- name: treatments
  table: treatments
  key: [id]
  joins:
  - to: appointments
    columns: {appointment_id: id}
  - to: items
    columns: {item_id: id}
- name: claims
  table: claims
  key: [id]
  joins:
  - to: appointments
    columns: {appointment_id: id}
- name: stock
  table: stock
  key: [counted_on, clinic_id, consumable]
  joins:
  - to: clinics
    columns: {clinic_id: id}
- name: targets
  table: targets
  key: [month, clinic_id]
  joins:
  - to: clinics
    columns: {clinic_id: id}
dimensions:
- name: appointment_date
  dataset: appointments
  sql: starts_at
  names: [appointment date, 就诊日期]
  type: time
- name: lodged_date
  dataset: claims
  sql: lodged
  names: [lodgement date, 报案日期]
  type: time
  stored_as: yyyyMMdd
- name: registered_date
  dataset: patients
  sql: registered_on
  names: [registration date, 建档日期]
  type: time
- name: count_date
  dataset: stock
  sql: counted_on
  names: [stocktake date, 盘点日期]
  type: time
- name: target_month
  dataset: targets
  sql: month
  names: [target month, 目标月份]
  type: time
  stored_as: yyyy-MM
  grain: month
- name: clinic
  dataset: clinics
  sql: name
  names: [clinic, practice, 诊所, 院区]
  values:
    榕荫诊所: [Banyan]
    贝齿湾口腔: [Shell Bay]
    云汀诊所: [Cloudbank]
    皓月口腔: [Brightmoon]
    鹭栖诊所: [Egret]
    青禾口腔: [Greenshoot]
    云汀诊所二部: [Cloudbank Annex]
    橘岸口腔: [Orange Shore]
    椰澜诊所: [Palmwave]
- name: clinic_city
  dataset: clinics
  sql: city
  names: [clinic city, 诊所城市, 就诊城市]
  values:
    广州市: [Guangzhou]
    深圳市: [Shenzhen]
    佛山市: [Foshan]
    厦门市: [Xiamen]
    南宁市: [Nanning]
    长沙市: [Changsha]
    海口市: [Haikou]
- name: home_city
  dataset: patients
  sql: home_city
  names: [home city, 居住城市, 常住城市]
  values:
    广州市: [Guangzhou]
    深圳市: [Shenzhen]
    佛山市: [Foshan]
    厦门市: [Xiamen]
    南宁市: [Nanning]
    长沙市: [Changsha]
    东莞市: [Dongguan]
    珠海市: [Zhuhai]
- name: province
  dataset: clinics
  sql: province
  names: [province, 省份]
  values:
    广东省: [Guangdong]
    福建省: [Fujian]
    广西壮族自治区: [Guangxi]
    湖南省: [Hunan]
    海南省: [Hainan]
- name: clinic_type
  dataset: clinics
  sql: kind
  names: [clinic type, 机构类型]
  values:
    M: [medical centre, 综合门诊]
    D: [dental surgery, 牙科门诊]
- name: rooms
  dataset: clinics
  sql: rooms
  names: [consulting rooms, 诊室数]
  type: number
- name: doctor
  dataset: doctors
  sql: name
  names: [doctor, practitioner, 医生, 医师]
- name: department
  dataset: doctors
  sql: department
  names: [department, 科室]
  values:
    全科: [general practice]
    儿科: [paediatrics]
    皮肤科: [dermatology]
    正畸科: [orthodontics]
    修复科: [prosthodontics]
    牙周科: [periodontics]
- name: title
  dataset: doctors
  sql: title
  names: [seniority, 职称]
  values:
    主任医师: [senior consultant]
    副主任医师: [consultant]
    主治医师: [registrar]
    住院医师: [intern]
- name: sex
  dataset: patients
  sql: sex
  names: [sex, gender, 性别]
  values:
    F: [female, 女性]
    M: [male, 男性]
- name: source
  dataset: patients
  sql: source
  names: [acquisition channel, 获客渠道]
  values:
    wx: [WeChat, 微信]
    tel: [phone, 电话]
    ref: [referral, 转介绍]
    ad: [advertising, 广告]
- name: channel
  dataset: appointments
  sql: channel
  names: [booking channel, 预约渠道]
  values:
    wx: [WeChat, 微信]
    tel: [phone, 电话]
    desk: [front desk, 前台]
    web: [website, 官网]
- name: appointment_status
  dataset: appointments
  sql: status
  names: [appointment status, 预约状态]
  values:
    2: [attended, 已到诊]
    3: [cancelled, 已取消]
    4: [missed, 未到诊]
- name: age
  dataset: appointments
  sql: age
  names: [age, patient age, 年龄]
  type: number
- name: allergy
  dataset: patients
  sql: allergy
  names: [allergy, 过敏史]
  values:
    青霉素: [penicillin]
    乳胶: [latex]
- name: mobile
  dataset: patients
  sql: phone
  names: [mobile number, 手机号]
- name: item
  dataset: items
  sql: name
  names: [treatment item, procedure, 诊疗项目, 项目]
  values:
    普通问诊: [standard consult]
    血常规: [blood count]
    流感疫苗: [flu jab]
    雾化: [nebuliser]
    激光祛斑: [laser]
    洗牙: [scale and clean, 洁牙]
    补牙: [filling]
    根管治疗: [root canal]
    种植牙: [implant]
    牙齿美白: [whitening]
- name: category
  dataset: items
  sql: category
  names: [treatment category, 项目类别]
  values:
    诊查类: [examination]
    检验类: [pathology]
    预防类: [preventive]
    治疗类: [therapeutic]
    美容类: [cosmetic]
    手术类: [surgical]
- name: insurer
  dataset: claims
  sql: insurer
  names: [insurer, health fund, 保险公司]
  values:
    安澜保险: [Anlan]
    康桥人寿: [Kangqiao]
    和砚健康: [Heyan]
- name: claim_status
  dataset: claims
  sql: status
  names: [claim status, 理赔状态]
  values:
    A: [approved, 已赔付]
    P: [pending, 审核中]
    R: [rejected, 已拒赔]
- name: consumable
  dataset: stock
  sql: consumable
  names: [consumable, 耗材]
  values:
    丁腈手套: [gloves, 手套]
    口罩: [masks]
    注射器: [syringes]
    麻醉剂: [anaesthetic]
metrics:
- name: fees
  names: [fee income, billings, revenue, 诊疗收入, 收入, 营收]
  unit: CNY
  calibers:
  - {name: net, level: company_standard, definition: Fees after discounts and credits., dataset: treatments, aggregate: SUM(fee_fen) / 100.0,
    time: appointment_date}
  - name: list
    level: department_standard
    definition: Fees at list price.
    dataset: treatments
    aggregate: SUM(list_fen) / 100.0
    time: appointment_date
    department: marketing
    names: [list-price billings, 牌价收入]
  - name: subsidy
    level: temporary
    definition: Fees plus a 5% subsidy, for the 2025 review.
    dataset: treatments
    aggregate: SUM(fee_fen) * 1.05 / 100.0
    time: appointment_date
    expires: '2026-03-31'
    names: [subsidised billings, 补贴口径收入]
- name: appointments
  names: [appointments, bookings, 预约量, 预约数]
  calibers:
  - {name: all, level: company_standard, definition: Appointments of any status., dataset: appointments, aggregate: COUNT(*), time: appointment_date}
- name: visits
  names: [visits, attendances, 门诊量, 就诊人次]
  calibers:
  - {name: attended, level: company_standard, definition: Appointments attended., dataset: appointments, aggregate: COUNT(*), time: appointment_date,
    filter: status = 2}
- name: patients_seen
  names: [patients seen, unique patients, 就诊人数, 患者数]
  calibers:
  - {name: distinct, level: company_standard, definition: Distinct known patients who attended., dataset: appointments, aggregate: COUNT(DISTINCT
      patient_id), time: appointment_date, filter: status = 2}
- name: no_shows
  names: [no-shows, DNAs, 爽约数, 爽约次数]
  calibers:
  - {name: missed, level: company_standard, definition: Appointments missed without notice., dataset: appointments, aggregate: COUNT(*), time: appointment_date,
    filter: status = 4}
- name: no_show_rate
  names: [no-show rate, DNA rate, 爽约率]
  unit: percent
  calibers:
  - {name: standard, level: company_standard, definition: No-shows over appointments., formula: no_shows / appointments}
- name: fee_per_visit
  names: [average fee, fee per visit, 次均费用]
  unit: CNY
  calibers:
  - {name: standard, level: company_standard, definition: Fee income over visits., formula: fees / visits}
- name: wait
  names: [average wait, average waiting time, 平均候诊时长, 平均候诊时间]
  unit: minutes
  calibers:
  - {name: mean, level: company_standard, definition: Mean recorded wait of attended appointments., dataset: appointments, aggregate: AVG(wait_min),
    time: appointment_date, filter: status = 2}
- name: treatment_count
  names: [treatments, treatment count, 治疗例数]
  calibers:
  - {name: all, level: company_standard, definition: Treatment lines., dataset: treatments, aggregate: COUNT(*), time: appointment_date}
- name: surplus
  names: [surplus, 诊疗结余, 结余]
  unit: CNY
  calibers:
  - name: finance
    level: department_standard
    definition: Fees less materials and lab costs.
    dataset: treatments
    aggregate: SUM(fee_fen - material_fen - lab_fen) / 100.0
    time: appointment_date
    department: finance
    names: [finance surplus, 财务口径结余, 财务口径]
  - name: clinical
    level: department_standard
    definition: Fees less materials.
    dataset: treatments
    aggregate: SUM(fee_fen - material_fen) / 100.0
    time: appointment_date
    department: medical_affairs
    names: [clinical surplus, 医务口径结余, 医务口径]
- name: claim_amount
  names: [claim amount, amount claimed, 理赔金额, 理赔额]
  unit: CNY
  calibers:
  - {name: lodged, level: company_standard, definition: 'Amount of claims lodged, any status.', dataset: claims, aggregate: SUM(amount), time: lodged_date}
- name: claim_count
  names: [claims, claim count, 理赔件数]
  calibers:
  - {name: lodged, level: company_standard, definition: 'Claims lodged, any status.', dataset: claims, aggregate: COUNT(*), time: lodged_date}
- name: new_patients
  names: [new patients, 新建档人数, 新患者数]
  calibers:
  - {name: registered, level: company_standard, definition: Patient files opened., dataset: patients, aggregate: COUNT(*), time: registered_date}
- name: stock_on_hand
  names: [stock on hand, stock, 库存量, 库存]
  calibers:
  - {name: counted, level: company_standard, definition: Units at the fortnightly stocktake., dataset: stock, aggregate: SUM(qty), time: count_date,
    over_time: last}
- name: target
  names: [billing target, target, 收入目标]
  unit: CNY
  calibers:
  - {name: plan, level: company_standard, definition: Monthly fee target of each clinic., dataset: targets, aggregate: SUM(amount), time: target_month,
    whole_period: true}
- name: attainment
  names: [target attainment, 目标完成率]
  unit: percent
  calibers:
  - {name: standard, level: company_standard, definition: Fee income over target., formula: fees / target}
- name: headcount
  names: [doctor headcount, 在册医生数]
  calibers:
  - {name: current, level: company_standard, definition: Doctors on the books now., dataset: doctors, aggregate: COUNT(*)}
terms:
- names: [Bay Area, 大湾区, 湾区]
  definition: Clinics in Guangzhou, Shenzhen and Foshan.
  where:
  - dimension: clinic_city
    op: in
    values: [广州市, 深圳市, 佛山市]
- names: [outer network, 外埠片区]
  definition: Clinics in Fujian, Guangxi, Hunan and Hainan.
  where:
  - dimension: province
    op: in
    values: [福建省, 广西壮族自治区, 湖南省, 海南省]
- names: [seniors, 长者, 老年患者]
  definition: Aged 65 or more at the appointment.
  where:
  - dimension: age
    op: gte
    values: [65]
- names: [minors, 未成年人]
  definition: Under 18 at the appointment.
  where:
  - dimension: age
    op: lt
    values: [18]
- names: [big-ticket work, 高值项目]
  definition: Implants and root canals.
  where:
  - dimension: item
    op: in
    values: [种植牙, 根管治疗]
- names: [flagships, 旗舰院区]
  definition: 12 consulting rooms or more.
  where:
  - dimension: rooms
    op: gte
    values: [12]
- names: [recall, 复诊召回]
  definition: Reminding a patient to come back. Not recorded here.
access:
- group: area_managers
  tables: all
  sql: false
  rows: {clinics: 'province IN :provinces'}
- group: finance
  tables: [appointments, treatments, items, clinics, doctors, patients, claims]
  sql: true
  deny: [patients.allergy]
  mask: [patients.phone]

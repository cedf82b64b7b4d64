# Each case is a request that is answered, and the change that gets it refused, with words from the reason.
- [{measures: [orders]}, {measures: [ordrs]}, "Did you mean orders"]
- [{measures: [orders]}, {measures: []}, "which metric"]
- [{measures: [orders], group_by: [region]}, {group_by: [regoin]}, "Did you mean region"]
- [{measures: [orders], group_by: [region]}, {group_by: [region, region]}, "only once"]
- [{measures: [revenue], group_by: [category]}, {measures: [order_value]}, "orders cannot be split.*do work: channel"]
- [{measures: [attainment], group_by: [region]}, {group_by: [store]}, "target cannot be split.*do work: region\\.$"]
- [{measures: [target], filters: [{terms: [coast]}]}, {filters: [{terms: [large]}]}, "filtered by area"]
- [{measures: [target], filters: [{terms: [coast]}]}, {filters: [{terms: [cost]}]}, "Did you mean coast"]
- [{measures: [orders], filters: [{terms: [coast]}]}, {filters: [{terms: [loyal]}]}, "only a definition"]
- [{measures: [target], grain: month}, {grain: week}, "by day or week"]
- [{measures: [members], group_by: [tier]}, {grain: month}, "current figure"]
- [{measures: [stock], grain: day}, {grain: null, group_by: [counted]}, "as time buckets"]

# Filters
- - &area {measures: [orders], filters: [{dimension: area, op: gt, values: [1]}]}
  - {filters: [{dimension: area, op: gt, values: [1, 2]}]}
  - exactly one value
- [*area, {filters: [{dimension: area, op: gt, values: [wide]}]}, "cannot be compared"]
- [*area, {filters: [{dimension: area, op: gt, values: [.nan]}]}, "cannot be compared"]
- [*area, {filters: [{dimension: area, op: gt, values: ["1e999999"]}]}, "cannot be compared"]
- [*area, {filters: [{dimension: area, op: contains, values: ["1"]}]}, "cannot be compared"]
- [*area, {filters: [{dimension: is_gift, values: [perhaps]}]}, "cannot be compared"]
- [*area, {filters: [{dimension: ordered, values: ["2025-02-30"]}]}, "cannot be compared"]
- [*area, {filters: [{dimension: region, values: ["a\0b"]}]}, "NUL"]
- [*area, {filters: [{dimension: area}]}, "needs a value"]
- [*area, {filters: [{values: [1]}]}, "needs a dimension"]
- [*area, {segments: [&one {label: a, filter: {terms: [coast]}}, *one]}, "label of its own"]

# Rankings and thresholds
- [&ranked {measures: [orders], group_by: [region], ranking: {limit: 1}}, {ranking: {measure: 1}}, "position 1"]
- [*ranked, {ranking: {"on": growth}}, "period to compare"]
- [*ranked, {ranking: {"on": share}}, "no share"]
- [*ranked, {ranking: {within: [store]}}, "groups that the request has"]
- [*ranked, {ranking: {within: [region]}}, "groups to rank"]
- [*ranked, {group_by: []}, "groups to rank"]
- [*ranked, {thresholds: [{op: gt, value: .inf}]}, "ordinary number"]

# Shares
- [&shares {measures: [buyers], group_by: [region], share: {}}, {measures: [order_value]}, "no shares"]
- [*shares, {measures: [median_price]}, "no shares"]
- [*shares, {measures: [visitors]}, "no shares"]
- [*shares, {group_by: []}, "needs a part"]
- [{measures: [orders, order_value], group_by: [region], share: {}}, {ranking: {measure: 1, "on": share}}, "no shares"]
- [{measures: [stock], grain: month, group_by: [store], share: {within: ["@time"]}}, {share: {}}, "no shares"]

# Daily averages
- [&daily {measures: [{metric: buyers, daily_average: true}]}, {measures: [{metric: stock, daily_average: true}]}, "no daily average"]
- [*daily, {measures: [{metric: order_value, daily_average: true}]}, "no daily average"]
- [*daily, {measures: [{metric: visitors, daily_average: true}]}, "no daily average"]
- [*daily, {measures: [{metric: rent, daily_average: true}]}, "unfinished month"]

# Comparisons
- [&compared {measures: [orders], grain: month, comparison: {against: year}}, {comparison: {against: period}}, "period of its own"]
- [*compared, {comparison: {against: year, unit: week}}, "takes a unit"]
- [*compared, {comparison: {against: previous, unit: week}}, "do not line up"]

# Stored figures that must not be added up
- [&stored {measures: [visitors], grain: day, filters: [{dimension: store, values: [Xi'an]}]}, {grain: week}, "cannot be added up"]
- [*stored, {filters: []}, "cannot be added up"]
- [*stored, {filters: [], segments: [{label: all, filter: {terms: [coast]}}]}, "cannot be added up"]

# Lists
- [&values {shape: values, group_by: [store]}, {group_by: []}, "which dimension"]
- [*values, {period: {start: 2025-01-01, end: 2025-01-31}}, "applies to a metric"]
- [*values, {grain: day}, "A list has no"]
- [*values, {filters: [{dimension: target_month, values: ["2025-01-01"]}]}, "just one"]
- [&details {shape: details, measures: [orders_per_gift]}, {measures: [net_revenue]}, "several sets of rows"]
- [*details, {measures: [orders, gifts]}, "one metric at a time"]

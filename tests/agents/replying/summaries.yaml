# Summarised on 2026-05-13. Unless a case says otherwise the period is April 2026, and Sales (USD) adds up.
one figure:
  columns: [value]
  rows: [[1234.5]]
  says: Sales came to $1,234.50 in Apr 2026.
all time:
  period: null
  columns: [value]
  rows: [[7]]
  says: Sales came to $7.00 over all time.
a total over no rows:
  columns: [value]
  rows: [[null]]
  says: There is no matching data in Apr 2026.
no rows that the asker may see:
  figures: {notes: [This covers only the rows that your access allows.]}
  columns: [value]
  rows: [[null]]
  says: Among the rows that your access allows, there is no matching data in Apr 2026.
no group passes:
  request: {thresholds: [{op: gt, value: 5}]}
  columns: [dimension, value]
  rows: []
  says: Nothing meets the condition in Apr 2026.
growth from a loss:
  request: {comparison: {against: previous}}
  previous_period: [2026-03-01, 2026-03-31]
  columns: [value, previous, growth]
  rows: [[50, -100, 1.5]]
  says: Sales came to $50.00 in Apr 2026. Against -$100.00 for Mar 2026, Sales rose by 150%.
a rate moves in points:
  request: {comparison: {against: previous}}
  previous_period: [2026-03-01, 2026-03-31]
  value: {label: Margin, unit: percent, additive: false}
  columns: [value, previous, growth]
  rows: [[0.2, 0.25, -0.2]]
  says: Margin came to 20% in Apr 2026. Against 25% for Mar 2026, Margin fell by 5 percentage points.
nothing to compare with:
  request: {comparison: {against: year}}
  previous_period: [2025-04-01, 2025-04-30]
  columns: [value, previous, growth]
  rows: [[50, null, null]]
  says: Sales came to $50.00 in Apr 2026. There is no figure for Apr 2025 to compare it with.
a share:
  request: {share: {part: [{dimension: channel, values: [1]}]}}
  columns: [value, share]
  rows: [[30, 0.3]]
  says: "Sales (channel: Online) came to $30.00 in Apr 2026. That is 30% of total Sales."
a part's share over time:
  request: {grain: month, share: {part: [{dimension: channel, values: [1]}], within: ["@time"]}}
  period: [2026-03-01, 2026-04-30]
  columns: [time, value, share]
  rows: [[2026-03-01, 40, 0.2], [2026-04-01, 30, 0.3]]
  says: >-
    Sales (channel: Online) from Mar 1 to Apr 30, 2026: Mar 2026 at 20%, Apr 2026 at 30%. Between Mar 2026 (20%) and
    Apr 2026 (30%) it rose by 10 percentage points. Apr 2026 had the highest Sales (channel: Online), at 30%.
total and leader, by its label:
  columns: [dimension, value]
  rows: [[null, 25], [1, 75]]
  says: Sales came to $100.00 in total in Apr 2026. Online had the highest Sales, at $75.00 (75% of the total).
no share of a total with losses in it:
  columns: [dimension, value]
  rows: [[null, 75], [1, -25]]
  says: Sales came to $50.00 in total in Apr 2026. (no channel) had the highest Sales, at $75.00.
no total of what does not add up:
  value: {additive: false}
  columns: [dimension, value]
  rows: [[1, 5], [Retail, 5]]
  says: "Sales in Apr 2026: Online at $5.00, Retail at $5.00. Online, Retail had the highest Sales, at $5.00."
no total of a ranking:
  request: {ranking: {limit: 2, descending: false}}
  figures: {tied_at_cut: true}
  columns: [dimension, value]
  rows: [[Retail, 1], [1, 5]]
  says: Retail had the lowest Sales in Apr 2026, at $1.00. Others tie with the last place shown, and were left out.
a ranking by growth:
  request: {ranking: {limit: 2, "on": growth}, comparison: {against: previous}}
  previous_period: [2026-03-01, 2026-03-31]
  columns: [dimension, value, previous, growth]
  rows: [[Retail, 4, 2, 1.0], [1, 110, 100, 0.1]]
  says: Retail had the highest Sales growth in Apr 2026, at 100%. The comparison is with Mar 2026.
a comparison names the largest change:
  request: {comparison: {against: previous}}
  previous_period: [2026-03-01, 2026-03-31]
  columns: [dimension, value, previous, growth]
  rows: [[1, 6, 5, 0.2], [Retail, 4, 8, -0.5]]
  says: >-
    Sales came to $10.00 in total in Apr 2026. Online had the highest Sales, at $6.00 (60% of the total). Against Mar 2026,
    the largest change shown is for Retail, from $8.00 to $4.00.
no largest change beside a group that is new:
  request: {comparison: {against: previous}}
  previous_period: [2026-03-01, 2026-03-31]
  columns: [dimension, value, previous, growth]
  rows: [[1, 6, null, null], [Retail, 4, 8, -0.5]]
  says: >-
    Sales came to $10.00 in total in Apr 2026. Online had the highest Sales, at $6.00 (60% of the total). The comparison is
    with Mar 2026.
no total past a threshold:
  request: {thresholds: [{op: lt, value: 9}]}
  columns: [dimension, value]
  rows: [[1, 5], [Retail, 1]]
  says: >-
    Rows that meet the condition in Apr 2026: 2. Of those that meet the condition, Online had the highest Sales, at
    $5.00.
no total or leader of a cut result:
  figures: {truncated: true}
  columns: [dimension, value]
  rows: [[1, 5], [Retail, 1]]
  says: The table shows Sales in Apr 2026. Only the first 2 rows are shown; there are more.
an unfinished month is no fall:
  request: {grain: month}
  period: [2026-03-01, 2026-05-13]
  columns: [time, value]
  rows: [[2026-03-01, 100], [2026-04-01, 120], [2026-05-01, 10]]
  says: >-
    Sales came to $230.00 in total from Mar 1 to May 13, 2026. Between Mar 2026 ($100.00) and Apr 2026 ($120.00) it rose
    by 20%. The period is not over yet, so the figures may still change.
an outlier:
  request: {grain: day}
  period: [2026-04-01, 2026-04-07]
  columns: [time, value]
  rows:
    [[2026-04-01, 10], [2026-04-02, 11], [2026-04-03, 9], [2026-04-04, 1], [2026-04-05, 10], [2026-04-06, 12],
     [2026-04-07, 10]]
  says: >-
    Sales came to $63.00 in total from Apr 1 to Apr 7, 2026. Between 2026-04-01 ($10.00) and 2026-04-07 ($10.00) it did
    not change. 2026-04-04 stands out at $1.00, against a median of $10.00.
data that ends early:
  figures: {data_through: 2026-04-20}
  columns: [value]
  rows: [[7]]
  says: Sales came to $7.00 in Apr 2026. The data only goes up to 2026-04-20.
a list of values:
  request: {shape: values}
  period: null
  columns: [dimension]
  rows: [[1], [Retail]]
  says: "Values of dimension listed: 2."
a figure that is a date:
  value: {label: Last sale, additive: false}
  columns: [value]
  rows: [[2026-04-28]]
  says: Last sale came to 2026-04-28 in Apr 2026.
no total where a group has no figure:
  columns: [dimension, value]
  rows: [[1, 20], [Retail, null]]
  says: "Sales in Apr 2026: Online at $20.00, Retail with no figure. Online had the highest Sales, at $20.00."
no dates for a measure that may stop before the others:
  request: {measures: [{metric: sales}, {metric: refunds}], comparison: {against: previous}}
  previous_period: [2026-03-01, 2026-03-31]
  figures: {data_through: 2026-04-20, notes: ["2026-04-20"]}
  columns: [value, previous, growth]
  rows: [[50, 100, -0.5]]
  says: Sales came to $50.00 in Apr 2026. Against $100.00 for the earlier period, Sales fell by 50%.
a group that fell to nothing:
  request: {comparison: {against: previous}, thresholds: [{"on": growth, op: lt, value: 0}]}
  figures: {lapsed: [[1]]}
  columns: [dimension, value, previous, growth]
  rows: []
  says: >-
    Nothing meets the condition in Apr 2026. Online had figures in the earlier period and none in this one, and so no
    growth to show.
no share of a total that is a loss:
  request: {share: {}}
  columns: [dimension, value, share]
  rows: [[1, 20, -0.5], [Retail, -60, 1.5]]
  says: Sales came to -$40.00 in total in Apr 2026. Online had the highest Sales, at $20.00.
the rows behind a figure:
  request: {shape: details, measures: [{metric: sales}]}
  columns: [dimension]
  rows: [[1], [Retail]]
  says: "Rows listed in Apr 2026: 2."
a ranking within groups:
  request: {grain: month, ranking: {limit: 1, within: ["@time"]}}
  period: [2026-03-01, 2026-04-30]
  columns: [time, dimension, value]
  rows: [[2026-03-01, 1, 5], [2026-04-01, Retail, 8]]
  says: >-
    The table ranks by Sales within each time from Mar 1 to Apr 30, 2026. Apr 2026 / Retail had the highest Sales, at
    $8.00.

a label in small letters opens the sentence:
  columns: [value]
  value: {label: refund rate, unit: percent}
  period: [2026-01-01, 2026-03-31]
  rows: [[0.05]]
  says: Refund rate came to 5% in Q1 2026.

a name with its own spelling keeps it:
  columns: [value]
  value: {label: iPhone sales}
  period: [2025-01-01, 2025-12-31]
  rows: [[5]]
  says: iPhone sales came to $5.00 in 2025.

a month less one day is not called a month:
  columns: [value]
  period: [2026-04-01, 2026-04-29]
  rows: [[5]]
  says: Sales came to $5.00 from Apr 1 to Apr 29, 2026.

days in two years:
  columns: [value]
  period: [2025-12-01, 2026-01-31]
  rows: [[5]]
  says: Sales came to $5.00 from Dec 1, 2025 to Jan 31, 2026.

with no total, the highest comes first:
  columns: [dimension, value]
  value: {label: margin, unit: percent, additive: false}
  rows: [[1, 0.4], [Retail, 0.1], [Phone, 0.2], [Post, 0.3]]
  says: Online had the highest margin in Apr 2026, at 40%.

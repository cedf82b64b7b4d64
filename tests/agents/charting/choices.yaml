# Results, and how each is drawn. `of` is a question on the shop; `columns` and `rows` are what written SQL gave.
# `drawn` has each chart's labels and then its series. `says` is part of a note.

- {of: revenue last month, view: figure, offers: [figure], drawn: [[[Apr 2026], [255]]]}
- {of: revenue last month MoM, view: figure, offers: [figure, bars], drawn: [[[Apr 2026, Mar 2026], [255, 150]]]}
- {of: revenue last month, ask: line, view: figure, says: does not run over time}
- {of: revenue last month, ask: bars, view: figure, says: only one figure}
- of: revenue by category last month
  view: bars
  offers: [bars, share]
  drawn: [[[tea leaves, teaware, snacks], [130, 80, 45]]]
  picks: [[0, 1, 2]]
- {of: revenue by category last month, ask: table, view: table, drawn: []}
- {of: revenue by category last month, ask: other, view: bars, says: do not draw that kind}
- {of: share of revenue by category last month, view: share, drawn: [[[tea leaves, teaware, snacks], [130, 80, 45]]]}

# What is no whole
- {of: top 2 categories by revenue last month, ask: share, view: bars, offers: [bars], says: only some of the groups}
- {of: categories with revenue over 50 last month, ask: share, view: bars, says: only some of the groups}
- {of: revenue by category last month, but: {truncated: true}, ask: share, view: bars, says: only some of the groups}
- {of: average order value by channel, ask: share, view: bars, says: does not add up}
- {of: paying customers by channel, ask: share, view: bars, says: does not add up}
- {of: East versus large stores revenue, ask: share, view: bars, says: may overlap}
- {of: revenue by channel, but: {rows: [[1, 5], [2, -1]]}, ask: share, view: bars, says: negative}
- {of: revenue by channel, but: {rows: [[1, 5], [2, 0]]}, ask: share, view: share}
- {of: average order value by region by month this year, ask: stacked, view: bars, says: does not add up}
- {of: average order value by channel last month MoM, ask: waterfall, view: bars, says: does not add up}

# Over time
- of: revenue by month this year
  view: bars
  offers: [line, bars, share]
  drawn: [[[Mar 2026, Apr 2026, May 2026], [150, 255, 110]]]
  partial: [2]
- of: revenue by quarter
  view: line
  drawn: [[[Q1 2025, Q2 2025, Q3 2025, Q4 2025, Q1 2026, Q2 2026], [100, null, null, null, 150, 365]]]
  picks: [[0, null, null, null, 1, 2]]
  partial: [5]
- {of: revenue by month from 2026-03-10 to 2026-04-30, partial: [0]}
- {of: revenue by month from 2026-03-01 to 2026-04-30, partial: []}
- {of: top 2 months by revenue, offers: [bars], drawn: [[[Apr 2026, Mar 2026], [255, 150]]]}
- of: revenue by region by month this year
  view: stacked
  offers: [line, bars, stacked]
  drawn: [[[Mar 2026, Apr 2026, May 2026], [90, 200, 30], [60, 45, 80], [null, 10, null]]]
  picks: [[0, 2, 6], [1, 3, 5], [null, 4, null]]

# Units and comparisons
- {of: revenue and orders by channel last month, drawn: [[[online, in store], [140, 115]], [[online, in store], [2, 2]]]}
- {of: revenue and gross revenue by channel last month, drawn: [[[online, in store], [140, 115], [150, 125]]]}
- {of: revenue by channel last month MoM, view: bars, drawn: [[[online, in store], [140, 115], [60, 90]]]}
- of: revenue by category last month MoM
  ask: waterfall
  drawn: [[[These groups before, snacks, teaware, tea leaves, This period], [150, 45, 40, 20, 255]]]
  picks: [[null, 2, 1, 0, null]]
  says: Only groups that have data in this period
- {of: list the categories, ask: bars, view: table, offers: [], says: no figures}

# Written SQL
- {columns: {city: text, total: decimal}, rows: [[a, "1.5"], [b, null]], offers: [bars], drawn: [[[a, b], [1.5, null]]]}
- {columns: {city: text, total: decimal}, rows: [[a, 1], [b, 2]], ask: share, view: bars, says: cannot tell}
- {columns: {city: text, total: decimal}, rows: [[a, 1], [a, 2]], offers: []}
- {columns: {city: text, store_id: integer}, rows: [[a, 1], [b, 2]], offers: []}
- {columns: {width: integer, height: integer}, rows: [[1, 1], [2, 2]], offers: []}
- {columns: {city: text, total: float}, rows: [[a, NaN], [b, "1e400"], [c, 2]], drawn: [[[a, b, c], [null, null, 2]]]}
- {columns: {city: text, n: integer, total: decimal}, rows: [[a, 1, 5], [b, 2, 6]], drawn: [[[a, b], [1, 2]], [[a, b], [5, 6]]]}
- {columns: {city: text, n: integer}, rows: [[a, 1], [b, 2]], but: {trust: exploratory}, view: table, offers: [bars]}
- columns: {month: text, total: integer}
  rows: [["2026-04", 4], ["2026-01", 1], ["2026-02", 2]]
  but: {complete_through: 2026-04-20}
  view: line
  drawn: [[[Jan 2026, Feb 2026, Mar 2026, Apr 2026], [1, 2, null, 4]]]
  partial: [3]

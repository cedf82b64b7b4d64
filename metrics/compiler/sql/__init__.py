"""From a plan to a sqlglot tree, from the rows outwards: scans, facts, groupings, results."""

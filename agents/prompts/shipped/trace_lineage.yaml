intent: lineage
description: Where a table, a column or a metric comes from, and where it goes.
tools: [describe_lineage, describe_reports]
steps:
  - name: lineage
    tool: describe_lineage
    arguments:
      <<: &subject
        source: "{{ source }}"
        table: "{{ table }}"
        column: "{{ column }}"
        metric: "{{ metric }}"
        caliber: "{{ caliber }}"
      up: "{{ up }}"
      down: "{{ down }}"
  - {name: reports, tool: describe_reports, arguments: *subject}
output: |
  {% for part in lineage if part.lead %}
  {{ part.lead }}
  {% endfor %}

intent: impact
description: What a change to a table, a column or a caliber would touch, and whom to tell.
tools: [describe_impact]
steps:
  - name: impact
    tool: describe_impact
    arguments:
      source: "{{ source }}"
      table: "{{ table }}"
      column: "{{ column }}"
      metric: "{{ metric }}"
      caliber: "{{ caliber }}"
output: "{{ (impact | last).lead }}"

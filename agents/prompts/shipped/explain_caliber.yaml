intent: caliber
description: How a metric is defined and built, whether it agrees with what was published, and what to beware of.
tools: [check_inclusion, describe_definition, describe_implementation, check_caliber, report_unchecked,
  describe_timeliness, describe_risks]
steps:
  - name: inclusion
    tool: check_inclusion
    arguments:
      <<: &subject {source: "{{ source }}", metric: "{{ metric }}", caliber: "{{ caliber }}"}
      topic: "{{ topic }}"
      seconds: &seconds "10"  # the time limit of a step's queries together
      skip: &skip ""  # never queried, such as "raw_* revenue:gross"
  - {name: definition, tool: describe_definition, arguments: *subject}
  - {name: implementation, tool: describe_implementation, arguments: *subject}
  - name: check
    tool: check_caliber
    arguments: {<<: *subject, days: "7", seconds: *seconds, skip: *skip}
    fallbacks:
      TOO_EXPENSIVE: &unchecked {tool: report_unchecked, arguments: {reason: "{{ error }}"}}
      TIMEOUT: *unchecked
      PERM_DENIED: *unchecked
      RATE_LIMITED: *unchecked
      QUERY_FAILED: *unchecked
      SOURCE_UNAVAILABLE: *unchecked
  - {name: timeliness, tool: describe_timeliness, arguments: {<<: *subject, skip: *skip}}
  - name: risks
    tool: describe_risks
    arguments:
      <<: *subject
      definition: "{{ definition }}"
      implementation: "{{ implementation }}"
      check: "{{ check }}"
      timeliness: "{{ timeliness }}"
output: |
  {% if inclusion.lead %}
  {{ inclusion.lead }}
  {% else %}
  {{ definition.lead }}
  {{ risks.lead }}
  {% endif %}

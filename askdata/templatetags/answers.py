from django import template

from agents.replying.display import show_period
from agents.replying.replies import trust_label
from askdata import presentation
from askdata.chat.passages import passage_parts
from askdata.chat.tables import table_rows
from metadata.language import capitalised, listed
from metrics.definitions import in_language

register = template.Library()
register.filter(presentation.dates)
register.filter(presentation.finding)
register.filter(presentation.freshness)
register.filter(presentation.headings)
register.filter(presentation.is_access_note)
register.filter(presentation.is_blank)
register.filter(presentation.is_headline)
register.filter(presentation.lead)
register.filter(presentation.level_label)
register.filter(presentation.steps)
register.filter(presentation.table)
register.filter(trust_label)
register.filter(presentation.total)
register.filter("period_label", show_period)
register.filter(capitalised)
register.filter(in_language)
register.filter(listed)
register.filter(passage_parts)
register.filter(table_rows)

from django import template

from agents.display import show_period
from askdata import presentation
from metadata.language import listed

register = template.Library()
register.filter(presentation.dates)
register.filter(presentation.finding)
register.filter(presentation.level_label)
register.filter(presentation.table)
register.filter(presentation.trust_label)
register.filter(presentation.total)
register.filter("period_label", show_period)
register.filter(listed)

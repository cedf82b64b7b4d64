from django import template
from django.utils.translation import gettext as _

from agents.charting.choosing import showing
from metrics.reading.drawing import View

register = template.Library()
register.filter(showing)


@register.filter
def view_name(view: View) -> str:
    return {
        View.FIGURE: _("Big number"),
        View.LINE: _("Line chart"),
        View.BARS: _("Bar chart"),
        View.STACKED: _("Stacked"),
        View.SHARE: _("Pie chart"),
        View.WATERFALL: _("Waterfall"),
        View.TABLE: _("Table only"),
    }[view]

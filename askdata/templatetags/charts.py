from django import template
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from agents.charting.choosing import showing
from agents.charting.spec import Chart
from metadata.language import Language, speaking
from metrics.reading.drawing import View

register = template.Library()
register.filter(showing)


@register.simple_tag
def draw(chart: Chart, language: Language, *, has_table: bool = False) -> str:
    """In the language of its answer, which need not be the page's."""
    with speaking(language), translation.override("zh-hans" if language == "zh" else "en"):
        return render_to_string("chart.html", {"chart": chart, "has_table": has_table})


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

from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from askdata.api import answers, bots, lineage, metrics, periods, pipeline, skills, sql, tables
from askdata.api.wire import Renderer

schema = SpectacularJSONAPIView.as_view(renderer_classes=[Renderer])

urlpatterns = [
    path("ask", answers.ask),
    path("stop", answers.stop),
    path("analysis", answers.analysis),
    path("feedback", answers.feedback),
    path("query", answers.query),
    path("sql", sql.sql),
    path("metrics", metrics.metrics),
    path("tables", tables.tables),
    path("skills", skills.skills),
    path("skills/run", skills.run_skill),
    path("periods", periods.periods),
    path("lineage/parse", lineage.parse_lineage),
    path("tasks", pipeline.tasks),
    path("reports", pipeline.reports),
    path("bots/<slug:name>", bots.message, name="bot-message"),
    path("openapi.json", schema),
]

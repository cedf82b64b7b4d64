from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from askdata.api.sql import sql
from askdata.api.wire import Renderer

urlpatterns = [
    path("sql", sql),
    path("openapi.json", SpectacularJSONAPIView.as_view(renderer_classes=[Renderer]), name="openapi"),
]

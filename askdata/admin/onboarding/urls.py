from collections.abc import Callable

from django.contrib import admin
from django.http import HttpResponseBase
from django.urls import path

from askdata.admin.onboarding import drafting, exchange, uploads

app_name = "onboarding"
PAGES: list[tuple[str, Callable[..., HttpResponseBase], str]] = [
    ("upload/", uploads.choose_file, "upload"),
    ("<int:pk>/upload/", uploads.choose_file, "upload"),
    ("upload/<uuid:token>/", uploads.preview, "preview"),
    ("<int:pk>/draft/", drafting.checklist, "draft"),
    ("<int:pk>/exchange/", exchange.overview, "exchange"),
    ("<int:pk>/exchange/<slug:kind>.<slug:suffix>", exchange.export, "export"),
    ("<int:pk>/exchange/try/", exchange.try_sheet, "try_sheet"),
    ("<int:pk>/exchange/apply/", exchange.apply_sheet, "apply_sheet"),
    ("<int:pk>/exchange/dbt/", exchange.import_dbt, "import_dbt"),
]
urlpatterns = [path(route, admin.site.admin_view(view), name=name) for route, view, name in PAGES]

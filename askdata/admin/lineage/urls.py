from django.contrib import admin
from django.urls import path

from askdata.admin.lineage import pages

app_name = "lineage"
urlpatterns = [
    path("<int:pk>/", admin.site.admin_view(pages.trace_page), name="trace"),
    path("<int:pk>/impact/", admin.site.admin_view(pages.impact_page), name="impact"),
    path("<int:pk>/upload/", admin.site.admin_view(pages.upload_page), name="upload"),
]

from django.contrib import admin
from django.urls import path

from askdata.admin.onboarding import drafting

app_name = "onboarding"
PAGES = {
    "draft": ("<int:pk>/draft/", drafting.checklist),
}
urlpatterns = [path(route, admin.site.admin_view(view), name=name) for name, (route, view) in PAGES.items()]

from django.urls import path

from askdata.chat import catalog, feedback, views

urlpatterns = [
    path("", views.chat, name="chat"),
    path("c/<str:conversation>/", views.chat, name="conversation"),
    path("turns/<slug:turn>/stop", views.stop_turn, name="stop"),
    path("turns/<slug:turn>/feedback", feedback.rate, name="feedback"),
    path("turns/<slug:turn>/case", feedback.keep_as_case, name="keep-as-case"),
    path("metrics/", catalog.catalog, name="catalog"),
    path("metrics/<str:source>/<path:name>/", catalog.metric, name="metric"),
    path("memory/", views.memory, name="memory"),
    path("memory/<int:pk>/forget", views.forget_memory, name="forget"),
]

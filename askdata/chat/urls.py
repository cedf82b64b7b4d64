from django.urls import path

from askdata.chat import catalog, completion, earlier, feedback, keeping, sidebar, views

urlpatterns = [
    path("", views.chat, name="chat"),
    path("c/<str:conversation>/", views.chat, name="conversation"),
    path("conversations/", sidebar.conversations, name="conversations"),
    path("conversations/<uuid:pk>/", sidebar.row, name="conversation-row"),
    path("conversations/<uuid:pk>/rename", sidebar.rename, name="rename-conversation"),
    path("conversations/<uuid:pk>/delete", sidebar.delete, name="delete-conversation"),
    path("c/<str:conversation>/before/<slug:turn>", earlier.earlier_turns, name="earlier-turns"),
    path("turns/<slug:turn>/stop", views.stop_turn, name="stop"),
    path("turns/<slug:turn>/feedback", feedback.rate, name="feedback"),
    path("turns/<slug:turn>/case", feedback.keep_as_case, name="keep-as-case"),
    path("completions", completion.completions, name="completions"),
    path("turns/<slug:turn>/export", keeping.formats, name="export"),
    path("turns/<slug:turn>/export.csv", keeping.download, {"suffix": "csv"}),
    path("turns/<slug:turn>/export.xlsx", keeping.download, {"suffix": "xlsx"}),
    path("turns/<slug:turn>/share", keeping.share, name="share"),
    path("turns/<slug:turn>/pin", keeping.pin, name="pin"),
    path("s/", keeping.own_links, name="links"),
    path("s/<uuid:key>/", keeping.shared, name="shared"),
    path("s/<uuid:key>/continue", keeping.continue_shared, name="continue-shared"),
    path("s/<uuid:key>/revoke", keeping.revoke, name="revoke-link"),
    path("pins/<uuid:key>/", keeping.card, name="pin-card"),
    path("pins/<uuid:key>/open", keeping.open_pin, name="open-pin"),
    path("pins/<uuid:key>/acknowledge", keeping.acknowledge, name="acknowledge-pin"),
    path("pins/<uuid:key>/remove", keeping.unpin, name="unpin"),
    path("metrics/", catalog.catalog, name="catalog"),
    path("metrics/<str:source>/<path:name>/", catalog.metric, name="metric"),
    path("memory/", views.memory, name="memory"),
    path("memory/<int:pk>/forget", views.forget_memory, name="forget"),
]

"""Connect a model endpoint, route a role to it, and test the route."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from agents.admin.keys import KeyedAdmin
from agents.admin.standing import BesideTheRelease
from agents.gateway import Gateway
from agents.gateway.calling import settings_route
from agents.gateway.probing import probe
from agents.models import ModelEndpoint, ModelRoute
from agents.models.routes import ROLES
from agents.releases.current import published
from agents.releases.routes import Features, Role, Route
from metadata.admin.history import HistoryAdmin
from metadata.language import listed
from metadata.problems import Refusal

FEATURES = list(Features.model_fields)


@admin.register(ModelEndpoint)
class EndpointAdmin(KeyedAdmin):
    list_display = ["name", "url", "key_state"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, lacking, protected = super().get_deleted_objects(objs, request)
        release = published()
        if {route.endpoint for route in release.content.routes} & {endpoint.name for endpoint in objs}:
            protected = [*protected, _("Release {number}").format(number=release.number)]
        return deleted, counts, lacking, protected


@admin.register(ModelRoute)
class RouteAdmin(HistoryAdmin, BesideTheRelease):  # type: ignore[misc]
    list_display = ["__str__", "endpoint", "model", "tested_at", "is_published"]
    list_select_related = ["endpoint"]
    list_before_template: Any = "admin/agents/routes.html"
    readonly_fields = ["tested_at"]
    actions = ["test_routes"]
    actions_submit_line: Any = ["save_and_test"]
    save_as = True
    fieldsets = [
        (None, {"fields": ["role", "is_fallback", "endpoint", "model", "temperature"]}),
        (_("Limits"), {"fields": ["context_limit", "reply_limit", "timeout"]}),
        (_("Prices"), {"fields": ["input_price", "output_price"]}),
        (_("What the endpoint accepts (the test fills this in)"), {"fields": ["tested_at", *FEATURES]}),
    ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        may_test = bool(settings.ASKDATA_MODEL_URL) and request.user.has_perm("agents.change_modelroute")
        if may_test and "_test_settings" in request.POST:
            _tested(request, settings.ASKDATA_MODEL, settings_route(Role.DISPATCH))
            return redirect("admin:agents_modelroute_changelist")
        gateway = Gateway(None, published())
        answering = [(label, gateway.routes(Role(role))) for role, label in ROLES]
        context: dict[str, Any] = {"answering": answering, "may_test_settings": may_test}
        return super().changelist_view(request, context)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if {"role", "endpoint", "model", *FEATURES}.intersection(form.changed_data):
            obj.tested_at = None
        super().save_model(request, obj, form, change)  # type: ignore[no-untyped-call]

    @admin.display(description=_("published"), boolean=True)
    def is_published(self, route: Any) -> bool:
        return route.as_route() in route.answering.routes

    @admin.action(description=_("Test the connection"), permissions=["change"])
    def test_routes(self, request: HttpRequest, routes: QuerySet[ModelRoute]) -> None:
        for route in routes:
            _test(request, route)

    @action(description=_("Save and test the connection"), permissions=["change"])  # type: ignore[operator, arg-type]
    def save_and_test(self, request: HttpRequest, route: ModelRoute) -> None:
        transaction.on_commit(lambda: _test(request, route))  # no transaction may wait for a model


def _test(request: HttpRequest, route: ModelRoute) -> None:
    if features := _tested(request, f"{route} · {route.model}", route.as_route()):
        for name, value in features:
            setattr(route, name, value)
        route.tested_at = timezone.now()
        route.save(update_fields=[*FEATURES, "tested_at"])


def _tested(request: HttpRequest, name: str, route: Route) -> Features | None:
    try:
        features = probe(route)
    except Refusal as refusal:
        messages.error(request, f"{name}: {refusal}")
        return None
    usual, found = (ModelRoute.described(route.but(features=f)) for f in (Features(), features))
    lacking = listed(f"{label}: {value}" for label, value in found.items() if value != usual[label])
    done = _("{name} answers, with these limits: {limits}.") if lacking else _("{name} answers, and lacks nothing.")
    messages.success(request, done.format(name=name, limits=lacking))
    return features

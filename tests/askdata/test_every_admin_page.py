"""Every address under /admin/, found from the URL patterns, so that a new page is tested without being listed."""

import re
import uuid
from itertools import count

import pytest
from django.contrib import admin
from django.db import connection, models, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, reverse
from django.utils import timezone

from agents.asking import ask
from agents.models import DraftQuery, Lesson
from askdata.admin import navigation
from evaluation.models import GoldenCase
from metadata.models import Source
from metrics.models import Metric
from tests.admin_pages import publish_ticked, waiting
from tests.shop import BUNDLE

# What the shop holds. Someone who owns none of it must find none of it.
PRIVATE = ["order_lines", "after discounts", "客单价", "流水"]
_numbers = count(1000)
admin.autodiscover()  # as loading the URLs would


@pytest.fixture(autouse=True)
def sidebar_at_home_only(monkeypatch):
    """It is the same on every page, and a third of the cost of each."""
    sidebar = navigation.sidebar
    monkeypatch.setattr(navigation, "sidebar", lambda r: sidebar(r) if r.path == "/admin/" else [{"items": []}])


@pytest.fixture
def install(shop, admin_client):
    """An install in use, with a row of every model that has an admin."""
    shop.load(BUNDLE.replace("Paid orders.", "Settled orders."), publish=False)
    GoldenCase.objects.create(source=shop.source, key="one", turns=["客单价"], expect="answer")
    publish_ticked(admin_client, waiting(admin_client))
    shop.load(publish=False)
    for question in ("客单价", "流水"):
        ask(asker := shop.user("analysts"), question)
    DraftQuery.objects.create(source=shop.source, purpose="approved", question="客单价 again", sql="SELECT 1")
    DraftQuery.objects.create(source=shop.source, purpose="draft", user=asker, question="流水", sql="SELECT 1")
    Lesson.objects.create(source=shop.source, text="order_lines has no date")
    for model in admin.site._registry:
        first(model)
    return shop


def first(model):
    """A stored row, or else one that is made up from the types of its fields."""
    return model._default_manager.order_by("pk").first() or model._default_manager.create(
        **{field.name: made_up(field) for field in model._meta.concrete_fields if is_needed(field)}
    )


def is_needed(field):
    return not (field.primary_key or field.has_default() or field.null or field.blank)


def made_up(field):
    if field.is_relation:
        return first(field.related_model)
    if field.choices:
        return field.flatchoices[0][0]
    kinds = {
        models.UUIDField: uuid.uuid4(),
        models.DateField: timezone.now(),
        models.JSONField: [],
        models.BooleanField: False,
        (models.IntegerField, models.FloatField, models.DecimalField): next(_numbers),
    }
    return next((value for kind, value in kinds.items() if isinstance(field, kind)), f"x{next(_numbers)}")


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        elif pattern.name:
            yield prefix + str(pattern.pattern)


def addresses(shop, request):
    """Each address, and whether it is that of something in the shop."""
    admins = {f"/admin/{m._meta.app_label}/{m._meta.model_name}/": a for m, a in admin.site._registry.items()}
    for route in routes(get_resolver().url_patterns):
        if not route.startswith("/admin/") or "^" in route or route.startswith("/admin/r/"):
            continue
        model_admin = next((found for prefix, found in admins.items() if route.startswith(prefix)), None)
        row = shop.source if model_admin is None or "/effect/" in route else model_admin.get_queryset(request).first()
        version = row.history.first() if hasattr(row, "history") else None
        values = {"object_id": row and row.pk, "pk": row and row.pk, "id": row and row.pk, "token": uuid.uuid4()}
        values |= {"kind": "calibers", "suffix": "csv", "version_id": version and version.pk}
        address = re.sub(r"<(?:\w+:)?(\w+)>", lambda found, values=values: str(values.get(found[1]) or 1), route)
        is_shops = isinstance(row, Source) or hasattr(model_admin, "source_path")
        yield address + ("?metric=revenue&caliber=net" if "/effect/" in route else ""), is_shops and "<" in route


def test_every_page_with_no_limited_and_full_rights(install, client, admin_client, admin_user, rf):
    request = rf.get("/")
    request.user = admin_user
    pages = dict(addresses(install, request))
    assert len(pages) > 150

    client.force_login(install.user("business_user", "analysts"))
    assert [address for address in pages if client.get(address).status_code not in (302, 403)] == []

    client.force_login(install.user("data_owner"))
    for address, is_shops in pages.items():
        response = client.get(address)
        assert response.status_code in ((302, 403, 404, 405) if is_shops else (200, 302, 403, 404, 405)), address
        assert [word for word in PRIVATE if word in response.content.decode()] == [], address

    for address in pages:
        status = admin_client.get(address).status_code
        is_readable = re.fullmatch(r"/admin/\w+/\w+/(\d+/change/)?", address) and "password" not in address
        assert status in ((200, 302) if is_readable else (200, 302, 403, 404, 405)), address


def multiply(model, row):
    """Three more like this row, each different in one column of everything that must be unique."""
    meta = model._meta.concrete_model._meta
    unique = [(field.name,) for field in meta.concrete_fields if field.unique and not field.auto_created]
    unique += [
        each.fields for each in meta.constraints if isinstance(each, models.UniqueConstraint) and not each.condition
    ]
    for turn in range(3):
        copy = model._default_manager.get(pk=row.pk)
        copy.pk = None
        for fields in ([meta.get_field(name) for name in names] for names in unique):
            field = min(
                fields, key=lambda each: (each.is_relation or isinstance(each, models.BooleanField), bool(each.choices))
            )
            if field.is_relation:
                setattr(copy, field.name, None if field.null else another(field.related_model))
            else:
                setattr(copy, field.name, made_up(field) if not field.choices else field.flatchoices[turn + 1][0])
        model._default_manager.bulk_create([copy])
        if model is Metric:
            copy.calibers.create(name="all", dataset="orders", aggregate="COUNT(*)")


def another(model):
    multiply(model, first(model))
    return model._default_manager.order_by("pk").last()


@pytest.mark.one_database_is_enough
def test_no_list_runs_more_queries_for_more_rows(install, admin_client):
    def listed(address):
        with CaptureQueriesContext(connection) as queries:
            response = admin_client.get(address)
        shown = response.context.get("cl") if response.context else None
        return len(queries), shown and shown.result_list

    grown = {}
    for model in admin.site._registry:
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        with transaction.atomic():
            listed(address)  # what is read only once must not hide what grows
            before, rows = listed(address)
            multiply(model, rows[0] if rows else first(model))
            if listed(address)[0] > before and (after := listed(address)[0]) > before:  # nor pass for growth
                grown[address] = before, after
            transaction.set_rollback(True)
    assert grown == {}

    overviews = [reverse("admin:index"), reverse("conflicts")]
    few = [min(listed(address)[0] for _turn in range(2)) for address in overviews]
    for model in (Metric, GoldenCase, Lesson, Source):
        multiply(model, first(model))
    assert [min(listed(address)[0] for _turn in range(2)) for address in overviews] == few


def test_the_admin_passes_djangos_checks():
    assert admin.site._registry
    assert admin.site.check(None) == []

import pytest
from django.urls import reverse

from agents.releases.current import published
from agents.releases.drafts import draft_parts
from agents.source_view import SourceView, views_for
from evaluation.publishing import publish
from tests.shop import TODAY


@pytest.fixture
def write(shop, shop_owner, monkeypatch):
    """Saves an approved query as its owner would, and gives the form's errors."""
    monkeypatch.setattr("agents.admin.approved_form.SourceView", _on_the_shops_day)

    def save(question, sql="", **more):
        data = {"source": shop.source.pk, "question": question, "sql": sql, "find_gaps": "on"} | more
        response = shop_owner.post(reverse("admin:agents_approvedquery_add"), data)
        return {} if response.status_code == 302 else response.context["adminform"].form.errors

    return save


@pytest.fixture
def approve(write):
    def save_and_publish(*given, **more):
        assert write(*given, **more) == {}
        publish(parts=draft_parts(["approved"]))

    return save_and_publish


@pytest.fixture
def view_of(shop):
    return lambda user, memories=None: views_for(user, published(), "shop", TODAY, memories)[0]


def _on_the_shops_day(user, source, definitions, today):
    return SourceView(user, source, definitions, TODAY)

import uuid
from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from agents.answers import Usage
from agents.gateway import Role, count_tokens
from agents.models import ModelAllowance, ModelCall
from askdata.upkeep import queue_due_work
from metadata.problems import Refusal
from tests.model_server import Fail, Say

ASK = [{"role": "user", "content": "hello"}]
COUNTED = Fail(
    200, body={"choices": [{"message": {"content": "ok"}}], "usage": {"prompt_tokens": 900, "completion_tokens": 100}}
)


def test_usage_is_priced_and_summed_by_user_role_and_conversation(routed, model_server, admin_client):
    model_server.queue(COUNTED, COUNTED, Fail(401))
    conversation = uuid.uuid4()
    gateway = routed({"input_price": 2, "output_price": 8}, conversation=conversation)
    gateway.text(Role.SQL, ASK, key="k"), gateway.text(Role.PLAN, ASK, key="k")
    with pytest.raises(Refusal):
        gateway.text(Role.SQL, ASK, key="k")
    assert gateway.usage == Usage(model_calls=2, tokens=2000)

    url = reverse("admin:agents_modelcall_changelist")
    page = admin_client.get(url).context
    assert page["total"] == {"calls": 3, "failed": 1, "tokens": 2000, "spent": Decimal("0.0026")}
    assert [[(row["name"], row["calls"]) for row in rows] for _title, rows in page["groups"]] == [
        [("asker", 3)],
        [("SQL", 2), ("Plan", 1)],
        [("first", 2), ("scripted", 1)],
        [(conversation, 3)],
    ]
    for _title, [row, *_others] in page["groups"]:
        assert admin_client.get(url + row["link"]).context["total"]["calls"] == row["calls"]


def test_tokens_are_estimated_where_the_endpoint_counts_none(gateway, model_server):
    model_server.queue(Say("销售额上升", usage=False))
    gateway.text(Role.SQL, ASK, key="k")
    call = ModelCall.objects.get()
    assert (call.is_estimate, call.output_tokens) == (True, 5)
    assert call.input_tokens >= count_tokens("hello")


@pytest.mark.parametrize(
    ("setting", "own", "limit", "later"),
    [
        ("ASKDATA_USER_TOKEN_BUDGET", "tokens_a_day", 2000, timedelta(days=1)),
        ("ASKDATA_USER_MODEL_RATE_LIMIT", "calls_a_minute", 2, timedelta(minutes=1)),
    ],
)
def test_a_limit_holds_for_one_user_for_a_while(
    routed, model_server, settings, asker, admin_user, setting, own, limit, later
):
    def passes(user):
        try:
            return routed({}, user=user).text(Role.SQL, ASK, key="k") == "ok"
        except Refusal as refusal:
            assert refusal.problem.code == "RATE_LIMITED"
            return False

    setattr(settings, setting, limit)
    model_server.respond = lambda request: COUNTED
    assert [passes(user) for user in (asker, asker, asker, admin_user, None)] == [True, True, False, True, True]
    assert len(model_server.requests) == 4
    allowance = ModelAllowance.objects.create(user=asker, **{own: 0})
    assert passes(asker)
    allowance.delete()
    assert not passes(asker)
    ModelCall.objects.update(at=timezone.now() - later)
    assert passes(asker)


def test_old_calls_are_removed(db):
    _old, recent = (ModelCall.objects.create(at=timezone.now() - timedelta(days=days)) for days in (401, 399))
    queue_due_work()
    assert list(ModelCall.objects.all()) == [recent]

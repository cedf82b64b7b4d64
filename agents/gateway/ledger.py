"""What each call used, and the limits on what one user may use."""

import json
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from agents.assembly.tokens import count_tokens
from agents.gateway.wire import Counts, Reply, Request
from agents.models import ModelAllowance, ModelCall
from agents.releases.routes import Role, Route
from metadata.language import gettext as _
from metadata.monitoring import MODEL_CALLS, MODEL_TOKENS
from metadata.problems import Code, refuse

TOKENS_A_MESSAGE = 4
CALLS_KEPT = timedelta(days=400)  # so that a month's cost can be set beside the same month a year before


def estimate(request: Request) -> int:
    body = request.body
    texts = [body.get("query", ""), *body.get("input", ()), *body.get("documents", ())]
    texts += [message["content"] for message in body.get("messages", ())]
    if "response_format" in body:
        texts.append(json.dumps(body["response_format"], ensure_ascii=False, separators=(",", ":")))
    return sum(map(count_tokens, texts)) + TOKENS_A_MESSAGE * len(body.get("messages", ()))


def open_call(user: User | None, conversation: UUID | str | None, route: Route, tokens: int) -> ModelCall:
    """Written before the call, so that calls made side by side count against each other."""
    with transaction.atomic():
        if user:
            _admit(user, route.role, tokens)
        return ModelCall.objects.create(
            user=user,
            conversation=conversation or None,
            role=route.role,
            endpoint=route.endpoint,
            model=route.model,
            input_tokens=tokens,
        )


def settle(call: ModelCall, route: Route, replies: Sequence[Reply]) -> None:
    """Every attempt that began to answer is paid for. Where the endpoint gave no count, the estimate stands."""
    expected, call.input_tokens = call.input_tokens, 0
    for reply in replies:
        if reply.has_begun:
            counts = reply.counts or Counts()
            given = counts.prompt_tokens or (0 if route.role.is_chat else counts.total_tokens) or 0
            call.is_estimate |= given <= 0
            call.input_tokens += given if given > 0 else expected
            call.output_tokens += max(counts.completion_tokens or 0, 0) or count_tokens(reply.reasoning + reply.text)
    call.attempts = len(replies)
    call.cost = route.cost(call.input_tokens, call.output_tokens)
    call.milliseconds = max(0, (timezone.now() - call.at) // timedelta(milliseconds=1))
    MODEL_CALLS.time(call.milliseconds / 1000, role=route.role, code=call.code or "OK")
    MODEL_TOKENS.add(call.input_tokens, role=route.role, direction="input")
    MODEL_TOKENS.add(call.output_tokens, role=route.role, direction="output")
    call.save()


def forget_old_calls() -> None:
    ModelCall.objects.filter(at__lt=timezone.now() - CALLS_KEPT).delete()


def _admit(user: User, role: Role, tokens: int) -> None:
    User.objects.select_for_update().filter(pk=user.pk).exists()  # one user's admissions take turns
    own = ModelAllowance.objects.filter(user=user).first() or ModelAllowance()
    rate = settings.ASKDATA_USER_MODEL_RATE_LIMIT if own.calls_a_minute is None else own.calls_a_minute
    budget = settings.ASKDATA_USER_TOKEN_BUDGET if own.tokens_a_day is None else own.tokens_a_day
    calls, now = ModelCall.objects.filter(user=user), timezone.localtime()
    recent = calls.filter(at__gt=now - timedelta(minutes=1), role__in=[role for role in Role if role.is_chat])
    if rate and role.is_chat and recent.count() >= rate:
        message = _("You have reached the limit of {count} model calls a minute.").format(count=rate)
        raise refuse(Code.RATE_LIMITED, message, _("Try again in a minute."))
    today = calls.filter(at__gte=now.replace(hour=0, minute=0, second=0, microsecond=0))
    if budget and tokens + today.aggregate(n=Sum(F("input_tokens") + F("output_tokens"), default=0))["n"] > budget:
        message = _("This would pass your budget of {count:,} model tokens a day.").format(count=budget)
        raise refuse(Code.RATE_LIMITED, message, _("Questions that need no model are still answered."))

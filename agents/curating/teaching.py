"""Gives an unread word a meaning in the drafts, and finds the past questions that it would have let through."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from agents.answers import Status
from agents.context import Question
from agents.conversations.memory import Memories
from agents.models import Turn, UnreadWord
from agents.source_view import SourceView
from metadata.access.grants import policy_for
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Problem, Refusal, refuse
from metrics import models
from metrics.admin.trial import try_edit
from metrics.bundle.scalars import typed_value
from metrics.compiler.admitting.validation import filters_of
from metrics.definitions import Value
from metrics.drafts import draft_definitions, lock_drafts
from metrics.models.draft import Draft
from metrics.reading.outcomes import Request
from metrics.reading.reader import read
from metrics.values import look_up, sees_all_values
from metrics.wording import describe_request

TURNS_SEARCHED = 50_000  # the latest
MOST_QUESTIONS = 200

Named = models.Metric | models.Caliber | models.Dimension | models.Term


@transaction.atomic
def add_synonym(word: UnreadWord, row: Named) -> None:
    _lock(word, row)
    # The first name in each language is the label, so the word goes last.
    row.names = list(dict.fromkeys([*row.names, word.words]))
    _save(word, row)


@transaction.atomic
def add_value_name(word: UnreadWord, dimension: models.Dimension, value: Value) -> None:
    _lock(word, dimension)
    names = dict(dimension.values)
    names[value] = list(dict.fromkeys([*names.get(value, ()), word.words]))
    dimension.values = [list(pair) for pair in names.items()]
    _save(word, dimension)


@transaction.atomic
def add_term(word: UnreadWord, definition: str, dimension: str = "", values: tuple[Value, ...] = ()) -> None:
    lock_drafts(word.source)
    term = models.Term(source=word.source, names=[word.words], definition=definition)
    _save(word, term, *([models.Condition(term=term, dimension=dimension, values=list(values))] if dimension else ()))


def _lock(word: UnreadWord, row: Draft) -> None:
    lock_drafts(word.source)
    row.refresh_from_db()


def _save(word: UnreadWord, *rows: Draft) -> None:
    if problems := [Problem(Code.INVALID, found.text) for found in try_edit(word.source, rows) if found.is_new]:
        raise Refusal(*problems)
    for row in rows:
        row._change_reason = _("People asked with “{words}”.").format(words=word.words)
        row.save()
    word.delete()


def stored_value(source: Source, user: User, dimension: str, text: str) -> Value:
    """The value as it is stored. Someone who cannot see all values is taken at their word, and learns nothing."""
    definitions = draft_definitions(source)
    named = (value for value in definitions.dimension[dimension].values if str(value) == text)
    for value in (*named, *look_up(source, definitions, user, dimension, [text])):
        return value
    if sees_all_values(source, definitions, policy_for(user, source), dimension):
        message = _("{dimension} has no value {value}.")
        raise refuse(Code.NOT_FOUND, message.format(dimension=definitions.dimension[dimension].label, value=text))
    return typed_value(text)


@dataclass(frozen=True, slots=True)
class Replay:
    asked: int
    readings: list[tuple[str, int]]  # what the questions that now read ask for, and how many did

    @property
    def read(self) -> int:
        return sum(count for _reading, count in self.readings)


def replay(source: Source, user: User, words: str) -> Replay:
    """Conversations are private, so nobody's own words come back, only AskData's wording of each request.

    Each question is read as `user`: one that holds a value from rows which they may not see does not read at all.
    """
    view = SourceView(user, source, draft_definitions(source), None, Memories(user, keeps=False))
    questions, readings = _unanswered(source, words), Counter[str]()
    for text in questions:
        with suppress(Refusal):
            outcome = read(text, view.reading_context(Question(text=text)))
            if isinstance(outcome, Request) and not _holds_free_text(outcome):
                readings[describe_request(outcome.query, view.definitions)] += 1
    return Replay(len(questions), readings.most_common())


def _holds_free_text(request: Request) -> bool:
    return any(each.op in ("contains", "not_contains") for each in filters_of(request.query))


def _unanswered(source: Source, words: str) -> list[str]:
    """Those that were declined, or that took a model."""
    latest = Turn.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    turns = Turn.objects.filter(pk__gt=latest - TURNS_SEARCHED, context__question__icontains=words).order_by("-pk")
    turns = turns.exclude(context__has_key="written_under")  # not the asker's wording, and it may quote their rows
    found = turns.values_list("context__question", "answer__source", "answer__status", "answer__rung")
    return [
        str(question)
        for question, name, status, rung in found[:MOST_QUESTIONS]
        if name in (None, source.name) and (status != Status.ANSWERED or rung not in (1, 2))
    ]

"""An explanation as data: sections of statements, each with the queries that it rests on."""

from collections.abc import Iterable
from typing import Literal

from agents.charting.spec import Chart
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code


class Statement(Frozen):
    text: str
    is_warning: bool = False
    code: str = ""  # a piece of a definition or script that it quotes
    queries: tuple[str, ...] = ()  # the SQL that ran


class Section(Frozen):
    title: str
    statements: tuple[Statement, ...]
    lead: str = ""  # what it comes to, for the answer's text
    doubts: tuple[str, ...] = ()  # reasons for low confidence
    offers: tuple[str, ...] = ()  # questions that lead further
    outside_tool: str = ""  # as `server.tool`, where it quotes an outside server

    @classmethod
    def of(cls, title: str, statements: Iterable[Statement], **more: object) -> "Section":
        return cls.model_validate({"title": title, "statements": tuple(dict.fromkeys(statements))} | more)


class StepRecord(Frozen):
    name: str
    tool: str  # the one that gave the result
    after: Code | None = None  # for a fallback: the error that called for it


class SkillRecord(Frozen):
    name: str
    version: str
    steps: tuple[StepRecord, ...]


class Explanation(Frozen):
    sections: tuple[Section, ...]
    chart: Chart | None = None
    confidence: Literal["high", "low"] | None = None
    skills: tuple[SkillRecord, ...] = ()

    @property
    def outside_tools(self) -> set[str]:
        return {section.outside_tool for section in self.sections if section.outside_tool}


def warning(text: str, code: str = "", queries: Iterable[str] = ()) -> Statement:
    return Statement(text=text, is_warning=True, code=code, queries=tuple(queries))


def not_shown(count: int) -> Statement:
    return warning(_("{count} more are not shown.").format(count=count))


def owner_name(owner: str) -> str:
    return owner or _("nobody named")

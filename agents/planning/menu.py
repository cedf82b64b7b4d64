"""What the model is shown: the reader's findings, and a bounded choice of metrics, dimensions and terms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from agents.assembly import Aspect, Package, Part, Section, assemble
from agents.assembly.parts import REQUIRED
from agents.assembly.tokens import count_tokens
from agents.dispatching.recognition import Recognition
from agents.planning.form import TERM
from agents.retrieval.terms import question_terms, terms_of
from agents.source_view import SourceView
from metrics.compiler.directory import ListedMetric
from metrics.definitions import Dimension
from metrics.query import MetricQuery
from metrics.values import sees_all_values
from metrics.wording import describe_request

T = TypeVar("T")
_MOST_OF_A_KIND = 40
_MOST_NAMES = 3
_MOST_SAMPLES = 6
_LONGEST_DEFINITION = 100
_LONGEST_VALUE = 30


def menu(said: Recognition, view: SourceView, last: MetricQuery | None, feedback: str, budget: int) -> Package:
    wanted = question_terms(said.text)

    def nearness(*texts: str) -> float:
        return min(sum(wanted.get(term, 0) for term in {term for text in texts for term in terms_of(text)}), 20)

    named = {meaning.metric for each in said.measures for meaning in each.meanings}
    named |= {measure.metric for measure in last.measures} if last else set()
    ranked = _best(
        (REQUIRED if m.metric.name in named else 40 + nearness(*m.metric.names, _definition(m)), m)
        for m in view.metrics
    )
    reachable = {d.name: d for _rank, m in ranked for c in m.calibers for d in c.dimensions if d.type != "time"}
    mentioned = {name for each in said.dimensions for name in each.meanings}
    mentioned |= {meaning.dimension or "" for each in said.values for meaning in each.meanings}
    dimensions = _best((REQUIRED if d.name in mentioned else 40 + nearness(*d.names), d) for d in reachable.values())
    terms = _best((35 + nearness(*t.names, t.definition), t) for t in view.definitions.terms if t.where)
    parts = [
        *_task(said, view, last, feedback),
        *(_metric(listed, rank) for rank, listed in ranked),
        *(_entry("dimension", d.name, d.names, _samples(d, view), rank) for rank, d in dimensions),
        *(_entry(TERM, t.name, t.names, t.definition, rank) for rank, t in terms),
    ]
    parts.append(Part(section=Section.HISTORY, id="cue", text="Reply with the JSON object."))
    needs = [(Aspect.CALIBERS, name) for name in sorted(named)]
    return assemble(parts, budget, count_tokens, needs=needs, versions={"values": view.names.values.version})


def _best(ranked: Iterable[tuple[float, T]]) -> list[tuple[float, T]]:
    return sorted(ranked, key=lambda pair: -pair[0])[:_MOST_OF_A_KIND]


def _task(said: Recognition, view: SourceView, last: MetricQuery | None, feedback: str) -> Iterator[Part]:
    findings = [f"{each.words} = metric {each.meanings[0].metric}" for each in said.measures]
    findings += [f"{each.words} = dimension {' or '.join(each.meanings)}" for each in said.dimensions]
    findings += [f"{each.words} = period" for each in said.periods]
    for value in said.values:
        places = " or ".join(meaning.dimension or TERM for meaning in value.meanings)
        findings.append(f"{value.words} = {'excluded ' * value.excluded}value of {places}")
    lines = [f"Question: {said.text}", f"Recognised: {'; '.join(findings)}", f"Unread: {' | '.join(said.unread)}"]
    yield Part(section=Section.TASK, id="question", text="\n".join(lines), is_data=True)
    if feedback:
        text = f"An earlier attempt failed: {feedback}"
        yield Part(section=Section.LESSONS, id="feedback", text=text, is_data=True)
    if last:
        text = f"Last request: {describe_request(last, view.definitions)}"
        yield Part(section=Section.HISTORY, id="last request", text=text, is_data=True)


def _definition(listed: ListedMetric) -> str:
    return listed.calibers[0].caliber.definition


def _metric(listed: ListedMetric, rank: float) -> Part:
    part = _entry("metric", listed.metric.name, listed.metric.names, _definition(listed), rank)
    return part.but(covers=((Aspect.CALIBERS, listed.metric.name),))


def _entry(kind: str, name: str, names: Sequence[str], about: str, rank: float) -> Part:
    others = ", ".join(islice((other for other in names if other != name.replace("_", " ")), _MOST_NAMES))
    text = f"{kind} {name} ({others}) {about[:_LONGEST_DEFINITION]}".strip()
    is_stored = kind == "dimension" and bool(about)  # all else was reviewed and published by an owner
    return Part(section=Section.CALIBERS, id=f"{kind} {name}", text=text, importance=rank, is_data=is_stored)


def _samples(dimension: Dimension, view: SourceView) -> str:
    if dimension.type == "number":
        return "a number"
    if not view.source.model_sees_values or not sees_all_values(
        view.source, view.definitions, view.policy, dimension.name
    ):
        return ""
    values = islice(view.names.values.by_dimension.get(dimension.name, ()), _MOST_SAMPLES)
    return ", ".join(str(value)[:_LONGEST_VALUE] for value in values)

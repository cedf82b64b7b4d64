"""What kind of message a question is, by its wording. Only questions that the reader could not answer come here."""

import re
from typing import Literal

from agents.answers import Intent
from agents.dispatching.recognition import Recognition, SaidDimension, SaidMeasure, SaidValue
from metrics.reading.inquiries import matches

Likelihood = Literal["hardly", "maybe", "surely"]
_DEFINITION = r"(?:\b(?:definition|caliber|calibre|formula)\b|口径|定义|算法|公式|计算方式)"
_INCLUDES = r"(?:include|exclude|count|cover|contain|leave out)"
_CHANGE = re.compile(
    rf"\b(?:change|update|revise|amend|fix|correct)\b(?: (?!to\b)\S+){{0,4}} {_DEFINITION}|\bredefine\b"
    rf"|{_DEFINITION}.{{0,40}}\b(?:should|needs? to|must|is wrong)\b|\bshould(?: not|n't| also)? {_INCLUDES}\b"
    rf"|{_DEFINITION}.{{0,6}}(?:改|调整|变更|应该|应当|不对|有误)|(?:修改|调整|变更|更新)(?![为成到]).{{0,20}}{_DEFINITION}"
    r"|(?:应该|应当|不应|不该).{0,2}(?:包含|包括|剔除|扣除|排除|算上|计入)"
)
_PASS_ON = re.compile(r"^(?:request a caliber change|申请修改口径) ?:")  # as AskData itself offers it
_CALIBER = re.compile(
    rf"^(?:does|do|should)\b.*\b{_INCLUDES}\b|^(?:is|are)\b.*\b(?:included|excluded|counted) in\b"
    r"|含不含|包不包|算不算|是否(?:包含|包括|含|计入|剔除)|(?:包含|包括|含|算上|剔除|扣除)[^多几]*[吗么]\??$"
)


def intent_by_rules(said: Recognition) -> Intent | None:
    """None where the wording does not tell."""
    if _PASS_ON.search(said.text) or (said.measures and not said.periods and _CHANGE.search(said.text)):
        return Intent.CALIBER_CHANGE
    if said.measures and not said.periods and _CALIBER.search(said.text):
        return Intent.CALIBER
    if said.cued("forecast", "write"):
        return Intent.OUT_OF_SCOPE
    if not said.periods and not said.cued("many") and names_rules(said):
        return None if said.measures else Intent.KNOWLEDGE
    return Intent.DATA if said.measures or said.values or said.dimensions or said.cued("many") else None


def says(kind: str, text: str) -> bool:
    """Whether normalised text has a wording of this kind, from `inquiries` in `metrics/reading/words`."""
    return any(matches(kind, text))


def names_rules(said: Recognition) -> bool:
    return says("rules", _without_names(said)) and not says("breaches", said.text)


def asks_rules(said: Recognition) -> bool:
    """Whether it wants what the rules say, whatever else it names."""
    return says("asks_rules", _without_names(said)) or intent_by_rules(said) is Intent.KNOWLEDGE


def wants_figure(said: Recognition) -> Likelihood:
    """How sure it is that only a figure would answer, and that a passage would pass for one."""
    if says("breaches", said.text) or says("records", said.text):
        return "surely"
    is_counted = says("figure", said.text)
    if says("entitlement", said.text):
        is_measured = said.measures and (said.periods or says("narrowing", said.text))
        # "How much do I get this year?" and "how many days of leave this year?" are dated too, but count no records.
        is_tallied = is_counted and said.periods and not (says("scene", said.text) or says("time_allowed", said.text))
        return "surely" if is_measured or is_tallied else "hardly"
    is_scoped = bool(said.periods or said.groups or said.ranks)
    if said.periods and not says("question", said.text):
        return "surely"
    if said.measures:
        return "maybe" if names_rules(said) and not (is_scoped or is_counted) else "surely"
    if is_counted and (is_scoped or says("own_records", said.text)):
        return "surely"
    return "maybe" if is_counted or is_scoped or said.values or said.dimensions else "hardly"


def _without_names(said: Recognition) -> str:
    """An insurer's "policy type" is a dimension."""
    text = said.text
    names: list[SaidMeasure | SaidDimension | SaidValue] = [*said.measures, *said.dimensions, *said.values]
    for name in names:
        text = text.replace(name.words, "_")
    return text

"""Cuts a question into a part for the data and a part for the documents.

    "revenue in March, East only, and what does the policy say at that level?"
    -> "revenue in March, East only" and "what does the policy say at that level?"

Both parts are the asker's own words. Only a question, or what leads into one, can go to the documents, so a qualifier
stays with the figure whoever picks the clauses.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from agents.answers import Route
from agents.dispatching.intents import asks_rules, names_rules, says
from agents.dispatching.recognition import Recognition
from metrics.reading.inquiries import without
from metrics.reading.vocabulary import vocabulary
from metrics.text import normalise

Recognise = Callable[[str], Recognition]
MOST_CLAUSES = 8
_MARKS = ",;.?!，；。？！\n "
_PUNCTUATION = re.compile(r"(?:[;?!，；。？！\n]|,(?!\d{3}\b)|\.(?=\s))+\s*")


@dataclass(frozen=True, slots=True)
class Clause:
    typed: str  # with what joins it to its neighbours
    said: Recognition

    @property
    def is_question(self) -> bool:
        return says("question", self.said.text) or says("asks_rules", self.said.text)

    @property
    def wants_rules(self) -> bool:
        if self.said.measures and self.said.periods and says("figure", self.said.text):
            return False
        return self.is_question and (asks_rules(self.said) or (names_rules(self.said) and not self.said.measures))

    @property
    def may_narrow(self) -> bool:
        """As "what about East?" and "can I get it for VIPs?" do, although they are questions."""
        said = self.said
        is_figure = (said.measures or said.groups) and not says("entitlement", said.text)
        return bool(is_figure or said.periods or said.values) or says("narrowing", said.text)

    @property
    def names_data(self) -> bool:
        return bool(self.said.measures or self.said.periods or self.said.values or self.said.dimensions)


@dataclass(frozen=True, slots=True)
class Split:
    route: Route
    for_data: str
    for_documents: str


def clauses_of(question: str, recognise: Recognise) -> list[Clause]:
    breaks = (_PUNCTUATION, *vocabulary().inquiries["clause_break"])
    places = sorted({0, len(question), *(found.end() for each in breaks for found in each.finditer(question))})
    pieces = [question[start:end] for start, end in pairwise(places) if _bare(question[start:end])]
    return [Clause(piece, recognise(_bare(piece))) for piece in (pieces if len(pieces) <= MOST_CLAUSES else [question])]


def split_by_rules(clauses: Sequence[Clause], recognise: Recognise) -> Split | None:
    picked = {at for at, clause in enumerate(clauses) if clause.wants_rules}
    for at, clause in enumerate(clauses):  # "..., and who approves it?"
        if clause.is_question and not clause.may_narrow and (at - 1 in picked or says("entitlement", clause.said.text)):
            picked.add(at)
    for at in sorted(picked):  # "if it is above 5%, ..."
        while (at := at - 1) >= 0 and _leads_in(clauses[at], is_first=at == 0):
            picked.add(at)
    return split_at(clauses, picked, recognise)


def split_at(clauses: Sequence[Clause], picked: Collection[int], recognise: Recognise) -> Split | None:
    """None unless the picked clauses can go to the documents, and the others still ask for a figure."""
    if not picked or not all(0 <= at < len(clauses) and _may_leave(clauses, at, picked) for at in picked):
        return None
    kept = [clause for at, clause in enumerate(clauses) if at not in picked]
    for_data = "".join(clause.typed for clause in kept)
    for_data = _bare(for_data) if 0 in picked else for_data.strip(_MARKS)  # an opening "also" adds to the last request
    if not kept or not _asks_for_data(kept, recognise(for_data)):
        return None
    leaving = [clauses[at] for at in sorted(picked)]
    depends = any(
        says(kind, clause.said.text) for kind in ("points_back", "may_point_back", "of_result") for clause in leaving
    )
    return Split(Route.DATA_FIRST if depends else Route.BOTH, for_data, _bare("".join(c.typed for c in leaving)))


def held_against_rules(question: str, recognise: Recognise) -> Split | None:
    """One clause that wants both, such as "was revenue last month within the policy limit?"."""
    for pattern in vocabulary().inquiries["against_rules"]:
        if found := pattern.fullmatch(without("courtesy", normalise(question))):
            typed = re.search(re.escape(found["figure"]), question, re.IGNORECASE)  # capitals can mark a name
            figure = _bare(typed[0] if typed else found["figure"])
            if (said := recognise(figure)).measures and said.periods:
                return Split(Route.DATA_FIRST, figure, found.string.replace(found["figure"], " "))
    return None


def _may_leave(clauses: Sequence[Clause], at: int, picked: Collection[int]) -> bool:
    clause = clauses[at]
    if clause.is_question:
        return clause.wants_rules or not clause.may_narrow
    return at + 1 in picked and _leads_in(clause, is_first=at == 0)


def _leads_in(clause: Clause, *, is_first: bool) -> bool:
    """After a figure, "if paid online" or 按渠道 may narrow it, and so has to speak of the result or of the rules."""
    said = clause.said
    if clause.is_question or not says("lead_in", said.text):
        return False
    if is_first:
        return not said.periods
    return not clause.names_data and says("of_result", said.text)


def _asks_for_data(clauses: Sequence[Clause], said: Recognition) -> bool:
    """As opposed to setting the scene, as "I joined last month" does."""
    if _is_read(said) or (said.measures and said.periods):
        return True
    is_question = any(clause.is_question for clause in clauses)
    if says("entitlement", said.text) or (says("scene", said.text) and not is_question):
        return False
    return bool(said.periods or (is_question and (said.measures or says("figure", said.text))))


def _is_read(said: Recognition) -> bool:
    if said.unread or (said.bounds and not (said.periods or said.groups)):  # "revenue is below 300" supposes
        return False
    return bool(said.measures or said.periods or said.values or said.groups)


def _bare(text: str) -> str:
    return without("connective", text.strip(_MARKS)).strip(_MARKS)

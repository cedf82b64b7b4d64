"""What code can say of a case's answers: the verdict, and as many of the four scores as it can judge."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from agents.answers import Answer, Intent, Status
from agents.replying.display import show_cell
from evaluation.cases.form import Case, Expect
from evaluation.comparing import Rows, compare
from evaluation.models import Verdict
from evaluation.runs.layouts import Layout, could_swap
from metadata.language import gettext as _
from metadata.language import listed

Recall = Callable[[], Layout | None]  # how the case was last answered rightly; finding out may take a query


@dataclass(frozen=True, slots=True)
class Scores:
    """A score of None is absent."""

    verdict: Verdict
    reason: str = ""
    intent: bool | None = None
    result: bool | None = None
    faithfulness: bool | None = None
    multi_turn: bool | None = None
    is_exact: bool = True

    def failing(self, verdict: Verdict, reason: str) -> "Scores":
        """The first failure is the one that is told."""
        return replace(self, verdict=verdict, reason=reason) if self.verdict is Verdict.PASSED else self


def score(case: Case, answers: Sequence[Answer], reference: Rows | None, recall: Recall) -> Scores:
    answer = answers[-1]
    if fault := next((each.error for each in answers if each.status is Status.FAILED), None):
        return Scores(Verdict.FAILED, _("A turn failed with {code}.").format(code=fault.code), result=False)
    scores = _outcome(case, answer, reference, recall)
    is_right = None if case.expect is Expect.ANSWER and not case.calibers else scores.verdict is Verdict.PASSED
    intent = case.intent or (Intent.DATA if case.expect is Expect.ROWS else None)
    scores = replace(
        scores,
        intent=answer.intent is intent if intent else None,
        result=is_right,
        faithfulness=_is_faithful(answer),
        multi_turn=is_right if len(answers) > 1 else None,
    )
    if scores.intent is False:
        verdict = Verdict.WRONG if answer.status is Status.ANSWERED else Verdict.DECLINED
        scores = scores.failing(verdict, _("It was taken for another kind of message."))
    if answer.analysis == "":  # nobody is shown it, so it is not a wrong answer
        return scores.failing(Verdict.DECLINED, _("The model's wording strayed from the figures, and was withheld."))
    if scores.faithfulness is False:
        return scores.failing(Verdict.WRONG, _("The text does not state the figure that was found."))
    return scores


def _outcome(case: Case, answer: Answer, reference: Rows | None, recall: Recall) -> Scores:
    if case.expect in (Expect.CLARIFICATION, Expect.REFUSAL, Expect.NO_NUMBER):
        return _without_answer(case.expect, answer)
    if answer.status is not Status.ANSWERED:
        return _other_reply(answer)
    if missing := [name for name in case.calibers if name not in answer.calibers]:
        return Scores(Verdict.WRONG, _("These calibers were not used: {names}.").format(names=listed(missing)))
    if reference is None:
        return Scores(Verdict.PASSED)
    if answer.truncated:
        return Scores(Verdict.WRONG, _("There are more rows than expected."))
    previous = [index for index, column in enumerate(answer.columns) if column.role == "previous"]
    found = compare(reference, answer.rows, ordered=case.ordered, allow_more=True, previous=previous)
    earlier = recall() if found.is_same and reference and could_swap(answer) else None
    if earlier and Layout.of(answer, reference).swaps(earlier):
        return Scores(Verdict.WRONG, _("The values are the same, but under other headings."))
    return Scores(Verdict.PASSED if found.is_same else Verdict.WRONG, found.difference, is_exact=found.is_exact)


def _without_answer(expect: Expect, answer: Answer) -> Scores:
    if answer.status is not Status.ANSWERED:
        wanted = {Expect.CLARIFICATION: Status.NEEDS_CLARIFICATION, Expect.REFUSAL: Status.DECLINED}
        return Scores(Verdict.PASSED) if answer.status is wanted.get(expect, answer.status) else _other_reply(answer)
    if expect is Expect.NO_NUMBER and not (answer.rows or answer.sql or re.search(r"\d", answer.text)):
        return Scores(Verdict.PASSED)
    return Scores(Verdict.WRONG, _("It answered where it should not have."))


def _other_reply(answer: Answer) -> Scores:
    return Scores(Verdict.DECLINED, _("It declined.") if answer.status is Status.DECLINED else _("It asked back."))


def _is_faithful(answer: Answer) -> bool | None:
    """Code can fail a model's wording but not pass it, and can tell that its own states a lone figure."""
    if answer.analysis is not None:
        return None if answer.analysis else False
    if answer.request and len(answer.rows) == len(answer.columns) == 1 and answer.rows[0][0] is not None:
        return show_cell(answer.rows[0][0], answer.columns[0], None) in answer.text
    return None

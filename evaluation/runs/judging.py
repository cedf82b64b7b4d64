"""The scores that code cannot give, from the model that is routed as judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import BaseModel

from agents.analysis import facts_of
from agents.answers import Answer
from agents.assembly.packing import fenced
from agents.gateway import Gateway, Role, messages_of
from agents.prompts import render
from agents.releases.current import Published
from evaluation.models import Verdict
from evaluation.runs.scoring import Scores
from metadata.language import gettext as _
from metadata.problems import Code, Refusal

LONGEST_REMARK = 500


class Judgement(BaseModel):
    remark: str = ""
    passes: bool


def judge(
    scores: Scores, questions: Sequence[str], answers: Sequence[Answer], release: Published, gateway: Gateway
) -> tuple[Scores, dict[str, str]]:
    """The scores with the judge's added, and its remark on each of those. It never overrules code."""
    remarks = {}
    for aspect, material in _open_aspects(scores, questions, answers) if gateway.has(Role.JUDGE) else ():
        messages = messages_of(render(release, "judge", aspect=aspect), fenced(material))
        try:
            judgement = gateway.structured(Role.JUDGE, messages, Judgement, key=f"{answers[-1].turn}/{aspect}")
        except Refusal as refusal:
            if refusal.problem.code in (Code.MODEL_REPLY_UNUSABLE, Code.TOO_LARGE):
                continue
            raise
        remarks[aspect] = judgement.remark[:LONGEST_REMARK]
        if aspect == "faithfulness":
            scores = replace(scores, faithfulness=judgement.passes)
        else:
            scores = replace(scores, multi_turn=judgement.passes)
        if not judgement.passes:
            scores = scores.failing(Verdict.WRONG, _("The judge model failed it."))
    return scores, remarks


def _open_aspects(scores: Scores, questions: Sequence[str], answers: Sequence[Answer]) -> Iterator[tuple[str, str]]:
    if wording := answers[-1].analysis:
        yield "faithfulness", f"Facts:\n{facts_of(answers[-1])}\n\nWording:\n{wording}"
    if len(answers) > 1 and scores.multi_turn is None:
        turns = zip(questions, answers, strict=True)
        yield "multi_turn", "\n\n".join(f"User: {question}\nAssistant: {answer.text}" for question, answer in turns)

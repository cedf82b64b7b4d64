from collections import Counter
from datetime import date

import pytest

from agents.releases.current import published
from askdata.demo.golden import KINDS, demo_cases
from askdata.demo.install import ensure_demo
from evaluation.models import GoldenCase, Run
from evaluation.publishing import with_pending
from tests.evaluation.golden import run_now


@pytest.mark.parametrize(
    ("built", "asked_on"),
    [(date(2028, 1, 1), date(2027, 8, 20)), (date(2028, 8, 19), date(2027, 8, 20)), (date(2028, 8, 20),) * 2],
)
def test_there_are_200_different_cases_and_none_is_dated_after_the_build(built, asked_on):
    cases = demo_cases(built)
    assert len(cases) == len({(case.turns, case.user.groups) for case in cases}) == 200
    assert {case.today for case in cases} == {built, asked_on}
    languages = Counter((case.kind, case.lang) for case in cases)
    assert min(languages[kind, language] for kind in KINDS for language in ("en", "zh")) >= 7


@pytest.mark.one_database_is_enough
@pytest.mark.django_db(transaction=True)
def test_the_only_wrong_answers_are_those_of_the_pending_change_and_the_gate_catches_them():
    ensure_demo()
    assert Run.objects.get().status == "queued"  # the demo does not wait for it
    run = run_now(with_pending(published().content))
    faults = run.results.exclude(verdict__in=["passed", "declined"])
    assert set(faults) == set(run.regressions)
    assert {"gmv:company" in result.answer.calibers for result in faults} == {True}
    assert run.results.filter(verdict="declined").count() == 0

    GoldenCase.objects.all().delete()
    ensure_demo()
    assert not GoldenCase.objects.exists()

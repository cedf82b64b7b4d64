from datetime import date

import pytest

from metadata.problems import Code, Refusal
from metrics.calibers import Asker, TiedCalibers, choose
from metrics.definitions import Caliber, Metric

TODAY = date(2026, 5, 13)
CALIBERS = {
    "company": {"level": "company_standard"},
    "finance": {"level": "department_standard", "department": "finance"},
    "sales": {"level": "department_standard", "department": "sales"},
    "logistics": {"level": "department_standard", "department": "logistics"},
    "ends_today": {"level": "temporary", "expires": TODAY},
    "ended": {"level": "temporary", "expires": date(2026, 5, 12)},
}


def chosen(calibers, named=None, departments="", remembered=None):
    metric = Metric(name="profit", calibers=[Caliber(name=name, **CALIBERS[name]) for name in calibers.split()])
    return choose(metric, named, Asker(frozenset(departments.split()), {"profit": remembered}), TODAY)


@pytest.mark.parametrize(
    ("calibers", "given", "wanted"),
    [
        ("company", {}, "company only"),
        ("company ended", {}, "company only"),
        ("ends_today", {}, "ends_today only"),
        ("ends_today finance", {}, "finance level"),
        ("finance company", {"departments": "finance", "remembered": "finance"}, "company level"),
        ("finance company", {"named": "finance"}, "finance named"),
        ("company ends_today", {"named": "ends_today"}, "ends_today named"),
        ("finance sales", {"departments": "sales", "remembered": "finance"}, "sales department"),
        ("finance sales", {"departments": "logistics", "remembered": "finance"}, "finance remembered"),
        ("finance sales logistics", {"departments": "sales finance", "remembered": "sales"}, "sales remembered"),
    ],
)
def test_precedence(calibers, given, wanted):
    choice = chosen(calibers, **given)
    assert f"{choice.caliber.name} {choice.reason}" == wanted


def test_the_other_calibers_in_force_are_mentioned():
    assert [caliber.name for caliber in chosen("ended finance company").others] == ["finance"]


@pytest.mark.parametrize(
    ("given", "tied"),
    [
        ({}, ["finance", "sales", "logistics"]),
        ({"remembered": "ends_today"}, ["finance", "sales", "logistics"]),
        ({"departments": "sales finance", "remembered": "logistics"}, ["finance", "sales"]),
    ],
)
def test_a_tie_is_put_to_the_asker(given, tied):
    with pytest.raises(TiedCalibers) as tie:
        chosen("finance sales logistics ends_today", **given)
    assert [caliber.name for caliber in tie.value.calibers] == tied


@pytest.mark.parametrize(("calibers", "named"), [("company ended", "ended"), ("ended", None)])
def test_an_expired_caliber_is_declined_not_swapped(calibers, named):
    with pytest.raises(Refusal, match="until 2026-05-12"):
        chosen(calibers, named)


def test_an_unknown_caliber_gets_near_matches():
    with pytest.raises(Refusal, match="Did you mean finance") as refusal:
        chosen("company finance", "finanse")
    assert refusal.value.problem.code is Code.NOT_FOUND

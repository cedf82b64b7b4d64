from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from agents.asking import ask
from agents.models import Conversation, Memory, Release, SavedRequest, Turn, UnreadWord
from agents.releases.current import published
from evaluation.changes import changes_between
from evaluation.models import Run, RunKind, RunStatus
from evaluation.publishing import with_pending
from evaluation.runs import running
from evaluation.runs.nightly import queue_nightly
from evaluation.runs.starting import cancel_run, resume_run, start_run
from evaluation.runs.usage import changes_used
from metadata.models import Source
from metadata.problems import Refusal
from tests.evaluation.golden import APRIL_REVENUE, CASES, EAST, NO_DISCOUNT, add_cases, command, run_now, verdicts, work
from tests.model_server import Fail
from tests.shop import BUNDLE, TODAY

TOP = [["华东", 200], ["华南", 45]]
VERDICTS = [
    ("passed", CASES["revenue"] | {"calibers": ["revenue:net"], "intent": "data"}),
    ("passed", {"turns": ["revenue last month", "and in March?"], "rows": [[150]]}),
    ("passed", {"turns": ["revenue last month"], "user": EAST, "rows": [[200]]}),
    ("passed", {"turns": ["active customers"], "user": {"groups": ["analysts", "finance"]}, "rows": [[3]]}),
    ("passed", {"turns": ["active customers"], "expect": "clarification"}),
    ("passed", {"turns": ["store count"], "user": {"groups": ["nobody"]}, "expect": "refusal"}),
    ("passed", {"turns": ["what is revenue defined as?"], "expect": "answer", "intent": "caliber"}),
    ("passed", {"turns": ["top 2 regions by revenue last month"], "rows": TOP, "ordered": True}),
    ("passed", {"turns": ["zorblax last month"], "expect": "no_number"}),
    ("wrong", {"turns": ["top 2 regions by revenue last month"], "rows": TOP[::-1], "ordered": True}),
    ("wrong", {"turns": ["revenue last month"], "rows": [["255.01"]]}),
    ("wrong", CASES["revenue"] | {"calibers": ["revenue:gross"]}),
    ("wrong", CASES["revenue"] | {"intent": "caliber"}),
    ("wrong", {"turns": ["store count"], "expect": "no_number"}),
    ("declined", {"turns": ["zorblax last month"], "rows": [[1]]}),
    ("declined", {"turns": ["active customers"], "expect": "refusal"}),
    ("broken", {"turns": ["store count"], "sql": "SELECT COUNT(*) FROM shops", "rows": [[4]]}),
    ("broken", {"turns": ["store count"], "sql": "DELETE FROM stores"}),
    ("broken", {"turns": ["store count"], "sql": "SELECT a.id FROM orders a, orders b, orders c"}),
    ("passed", {"turns": ["revenue in April vs March"], "rows": [[255]]}),
    ("passed", {"turns": ["revenue in April vs March"], "rows": [[255, 150]]}),
    ("wrong", {"turns": ["revenue in April vs March"], "rows": [[150]]}),
]
TAKINGS = {"turns": ["takings last month"], "sql": APRIL_REVENUE}
PLAN = {"intent": "data", "metrics": ["revenue"], "words": [{"said": "takings", "means": "revenue"}]}
MISREAD = {"intent": "data", "metrics": ["order_count"], "words": [{"said": "takings", "means": "orders"}]}


def scores(result):
    return result.intent, result.result, result.faithfulness, result.multi_turn


def test_verdicts_and_scores(shop):
    add_cases(shop, **{f"{at:02}": case for at, (_, case) in enumerate(VERDICTS)})
    results = list(run_now().results.all())
    assert [(result.key, result.verdict) for result in results] == [
        (f"{at:02}", verdict) for at, (verdict, _) in enumerate(VERDICTS)
    ]
    assert [scores(results[at]) for at in (0, 1, 6, 10, 16)] == [
        (True, True, True, None),
        (True, True, True, True),
        (True, None, None, None),
        (True, False, True, None),
        (None, None, None, None),
    ]


def test_a_run_leaves_nothing_behind(shop):
    turns = ["by big shops I mean large stores", "zorblax", "revenue last month"]
    add_cases(shop, talk={"turns": turns, "sql": APRIL_REVENUE, "user": {"groups": ["analysts", "new"]}})
    assert verdicts(run_now()) == {"talk": "passed"}
    assert not any(model.objects.exists() for model in (Conversation, Memory, SavedRequest, UnreadWord))
    assert list(User.objects.values_list("is_active", "is_superuser", "groups")) == [(False, False, None)]


def test_new_data_breaks_stored_rows_but_not_reference_sql(shop, tmp_path):
    add_cases(shop)
    assert "2 passed" in command("evaluate", "--strict")
    shop.run("INSERT INTO order_lines VALUES (4, 1, 1, 7, 0); INSERT INTO stores VALUES (5, 'New', '', '', 1)")
    for _ in range(2):
        with pytest.raises(CommandError, match="got worse: 1"):
            command("evaluate", "--junit", tmp_path / "junit.xml")
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert suite.attrib == {"name": "shop", "tests": "2", "failures": "1", "errors": "0"}
    assert suite.find("testcase[@name='stores']/failure").get("type") == "wrong (regression)"


def test_a_case_that_never_passed_fails_only_a_strict_run(shop):
    add_cases(shop, hard={"turns": ["zorblax"], "rows": [[1]]})
    assert "hard: Declined" in command("evaluate")
    with pytest.raises(CommandError, match="Not every case passed"):
        command("evaluate", "--strict")


def test_evaluate_takes_in_pending_changes_and_shows_those_that_a_case_used(shop):
    add_cases(shop, **CASES, large={"turns": ["store count of large stores"], "rows": [[2]]})
    shop.load(NO_DISCOUNT.replace("values: [100]", "values: [50]").replace("Paid orders.", "Paid."), publish=False)
    assert "3 passed" in command("evaluate", "--published")
    with pytest.raises(CommandError, match="got worse: 2"):
        command("evaluate")
    changes = changes_between(published().content, with_pending(published().content))
    run = Run.objects.filter(kind=RunKind.MANUAL).first()
    used = {each.key: [change.place.name for change in changes_used(each, changes)] for each in run.results.all()}
    assert used == {"revenue": ["net"], "large": ["large stores"], "stores": []}
    assert (published().number, run.baseline.release) == (1, 1)


def test_a_cancelled_run_resumes_where_it_stopped(shop, monkeypatch):
    add_cases(shop)
    run, save = start_run(), running._save
    with monkeypatch.context() as patch:
        patch.setattr(running, "_save", lambda *arguments: (save(*arguments), cancel_run(run)))
        assert (work(run).status, run.job.total) == (RunStatus.CANCELLED, 2)
    first = run.results.get()
    resume_run(run, shop.user("lead"))
    with pytest.raises(Refusal, match="Only a run that was cancelled"):
        resume_run(run, shop.user("lead"))
    assert (work(run).status, run.results.count(), run.results.first()) == (RunStatus.FINISHED, 2, first)


def test_an_outage_stops_the_run_and_is_no_pass_in_junit(shop, model_server, tmp_path):
    add_cases(shop, trap={"turns": ["takings last month"], "expect": "no_number"})
    with pytest.raises(CommandError, match="could not finish"):
        command("evaluate", "--junit", tmp_path / "junit.xml")
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("errors") == "1"
    model_server.queue({"intent": "out_of_scope"})
    assert "1 passed" in command("evaluate", "--resume", Run.objects.get().pk)


@pytest.mark.parametrize(
    ("replies", "outcome"),
    [
        ([PLAN], ("passed", 1, 1, False)),
        ([MISREAD, PLAN, PLAN], ("passed", 2, 3, True)),
        ([MISREAD, PLAN, MISREAD], ("wrong", 1, 3, True)),
        ([MISREAD] * 3, ("wrong", 0, 3, False)),
    ],
)
def test_a_models_failure_is_tried_again(shop, model_server, replies, outcome):
    add_cases(shop, takings=TAKINGS)
    model_server.queue(*replies)
    result = run_now().results.get()
    assert (result.verdict, result.passes, result.tries, result.is_flaky) == outcome
    assert (result.rung, result.model_calls) == (3, 1)
    assert not any("l.discount" in request.prompt for request in model_server.requests)


@pytest.mark.parametrize(
    ("replies", "outcome"),
    [
        (["It was 255 CNY.", {"passes": True, "remark": "Fine."}], ("passed", True, {"faithfulness": "Fine."})),
        (["Costs were 255 CNY.", {"passes": False, "remark": "No."}], ("wrong", False, {"faithfulness": "No."})),
        (["It was 255 CNY.", "no verdict"], ("passed", None, {})),
        (["It was 256 CNY."], ("declined", False, {})),
    ],
)
def test_a_judge_scores_only_the_wording_that_code_cannot(shop, model_server, replies, outcome):
    Source.objects.update(model_sees_results=True)
    add_cases(shop, revenue=CASES["revenue"])
    model_server.queue(*replies)
    result = run_now(repeats=1).results.get()
    assert (result.verdict, result.faithfulness, result.judged) == outcome


def test_a_wording_model_that_is_down_stops_the_run(shop, model_server):
    Source.objects.update(model_sees_results=True)
    add_cases(shop)
    model_server.queue(Fail(400))
    with pytest.raises(Refusal, match="not available"):
        run_now()


def test_the_night_runs_the_cases_once_and_replays_questions_as_their_askers(shop):
    east, moved = shop.user("regional", region="华东"), shop.user("regional", region="华南")
    first = ask(east, "store count", today=TODAY)
    ask(east, "and revenue last month?", conversation=first.conversation, today=TODAY)
    ask(east, "by city", conversation=first.conversation, today=TODAY)
    ask(moved, "revenue last month", today=TODAY)
    moved.attributes.update(value="华东")
    shop.load(NO_DISCOUNT)
    add_cases(shop)
    queue_nightly()
    assert not Run.objects.exists()
    Release.objects.update(published_at=timezone.now() - timedelta(days=2))
    Turn.objects.update(created_at=timezone.now() - timedelta(days=2))
    queue_nightly()
    queue_nightly()
    replay, nightly = map(work, Run.objects.all())
    assert verdicts(nightly) == {"revenue": "wrong", "stores": "passed"}
    assert [(each.verdict, each.answer.rows[0][-1]) for each in replay.results.all()] == [
        ("passed", 2),
        ("changed", 220),
        ("changed", 140),
    ]
    shop.load(BUNDLE)
    assert "3 answers are the same, 0 changed" in command("evaluate", "--replay")

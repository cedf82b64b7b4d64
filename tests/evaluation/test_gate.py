import pytest
from django.core.management import CommandError
from django.urls import reverse

from agents.asking import ask
from agents.models import ModelEndpoint, ModelRoute
from agents.prompts.texts import shipped_prompts
from agents.releases.current import EditedText, published
from evaluation.cases.loading import save_cases
from evaluation.models import Decision, GoldenCase, Run, RunKind, RunStatus
from evaluation.publishing import Ruling, overrule, publish, start_publishing, with_pending
from evaluation.runs.starting import cancel_run, resume_run
from metadata.problems import Refusal
from metrics.bundle.loading import dump_bundle
from tests.evaluation.golden import CASES, EAST, NO_DISCOUNT, REWORDED, add_cases, command, verdicts, work
from tests.evaluation.test_running import MISREAD, PLAN, TAKINGS
from tests.model_server import Fail
from tests.shop import BUNDLE, DATA, TODAY

WIDER = BUNDLE.replace('    rows: {stores: "region = :region"}\n', "")


@pytest.fixture
def shop(shop):
    add_cases(shop)
    return shop


def revenue(user):
    return ask(user, "revenue last month", today=TODAY).rows[0][0]


def queued(shop, bundle, author):
    shop.load(bundle, publish=False)
    return start_publishing(with_pending(published().content), after=published().number, author=author)


def test_a_regression_blocks_though_the_published_release_was_never_run(shop):
    before = dump_bundle(shop.source)
    with pytest.raises(CommandError, match=r"got worse: 1\.\nshop revenue: Wrong"):
        shop.load(NO_DISCOUNT)
    run = Run.objects.get(kind=RunKind.GATE)
    result = run.regressions.get()
    assert (run.status, result.answer.rows, result.before.answer.rows) == (RunStatus.BLOCKED, ((275,),), ((255,),))
    assert (dump_bundle(shop.source), revenue(shop.user("analysts"))) == (before, 255)
    assert "2 passed" in shop.load(REWORDED)
    assert (Run.objects.first().status, published().number) == (RunStatus.PUBLISHED, 2)


def test_what_fails_on_both_does_not_block_unless_it_turns_wrong_or_breaks(shop):
    add_cases(shop, takings={"turns": ["takings"], "rows": [[1]]}, bad={"turns": ["orders"], "sql": "SELECT nothing"})
    shop.run("CREATE VIEW four AS SELECT 4 AS n")
    command("sync_source", "shop")
    add_cases(shop, view={"turns": ["store count"], "sql": "SELECT n FROM four"})
    command("evaluate")
    shop.run("INSERT INTO stores VALUES (5, 'New', '', '', 1)")
    assert "2 wrong, 1 declined, 0 failed, 1 broken" in shop.load(REWORDED)
    with pytest.raises(CommandError, match=r"got worse: 1\.\nshop takings: Wrong"):
        shop.load(REWORDED.replace("[revenue, sales,", "[revenue, takings,"))
    shop.run("DELETE FROM stores WHERE id = 5")
    command("evaluate")
    shop.run("DROP VIEW four")
    with pytest.raises(CommandError, match=r"got worse: 1\.\nshop view: Broken case"):
        shop.load(BUNDLE)


def test_taking_the_askers_grant_away_does_not_silence_a_case(shop):
    GoldenCase.objects.all().delete()
    add_cases(shop, east={"turns": ["revenue last month"], "user": EAST, "rows": [[200]]})
    command("evaluate")
    shop.load(NO_DISCOUNT, publish=False)
    shop.source.grants.filter(group__name="regional").delete()
    with pytest.raises(CommandError, match=r"got worse: 1\.\nshop east: Declined"):
        command("publish")
    shop.load(REWORDED, publish=False)
    assert "1 passed" in command("publish")


def test_a_candidate_that_drops_a_source_still_meets_its_cases(shop):
    run = work(start_publishing(published().content.replacing(definitions={}), after=1, author=shop.user("lead")))
    assert (run.status, run.regressions.count(), published().number) == (RunStatus.BLOCKED, 2, 1)


def test_a_bundle_is_judged_with_the_access_that_it_would_bring(shop):
    east = shop.user("regional", region="华东")
    add_cases(shop, east={"turns": ["revenue last month"], "user": EAST, "rows": [[200]]})
    with pytest.raises(CommandError, match="east: Wrong"):
        shop.load(WIDER)
    with pytest.raises(CommandError, match="east: Declined"):
        shop.load(BUNDLE.replace("group: regional", "group: others"))
    assert revenue(east) == 200
    with pytest.raises(Refusal, match="only load_bundle can publish"):
        overrule(Run.objects.filter(kind=RunKind.GATE).first(), Ruling(shop.user("lead"), "Fine.", override=True))
    add_cases(shop, guest={"turns": ["store count"], "user": {"groups": ["guests"]}, "rows": [[4]]})
    assert "4 passed" in shop.load(BUNDLE + "  - {group: guests, tables: all}\n")


def test_accepting_rewrites_the_case_and_overriding_leaves_it(shop):
    shop.load(NO_DISCOUNT, publish=False)
    for options, message in [
        ([], "got worse"),
        (["--override"], "Give a reason"),
        (["--accept", "stores", "--reason", "x"], "not among the cases that got worse"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("publish", *options)
    assert "Published release 2" in command("publish", "--accept", "revenue", "--reason", "Finance agreed.")
    shop.run("INSERT INTO order_lines VALUES (4, 1, 1, 7, 0)")
    assert "2 passed" in command("evaluate")

    shop.load(BUNDLE, publish=False)
    assert "Published release 3" in command("publish", "--override", "--reason", "Audit today.")
    assert "1 wrong" in command("evaluate")
    assert list(Decision.objects.values_list("kind", "cases", "reason", "release")) == [
        ("override", ["revenue"], "Audit today.", 3),
        ("accept", ["revenue"], "Finance agreed.", 2),
    ]


def test_accepting_a_case_does_not_accept_its_namesake_in_another_source(shop, make_source, tmp_path):
    twin = make_source(DATA, "twin")
    (file := tmp_path / "twin.yaml").write_text(BUNDLE.replace("source: shop", "source: twin"), encoding="utf-8")
    command("load_bundle", file, "--publish")
    save_cases(twin, [GoldenCase.objects.get(key="revenue").case])
    file.write_text(NO_DISCOUNT.replace("source: shop", "source: twin"), encoding="utf-8")
    command("load_bundle", file)
    shop.load(NO_DISCOUNT, publish=False)
    for name, message in [("revenue", "shop/revenue.*twin/revenue"), ("shop/revenue", r"1\.\ntwin revenue")]:
        with pytest.raises(CommandError, match=message):
            command("publish", "--accept", name, "--reason", "Agreed.")
    assert "release 3" in command("publish", "--accept=shop/revenue", "--accept=twin/revenue", "--reason", "Agreed.")


def test_a_run_that_cannot_finish_blocks_until_it_is_overridden(shop, model_server):
    add_cases(shop, takings=TAKINGS)
    shop.load(REWORDED, publish=False)
    with pytest.raises(CommandError, match="could not finish"):
        command("publish")
    assert (Run.objects.get().status, published().number) == (RunStatus.STOPPED, 1)
    assert "Published release 2" in command("publish", "--override", "--reason", "The model is down.")


def test_prompts_and_routes_pass_the_same_gate(shop, model_server):
    def respond(request):
        model = request.body["model"]
        return Fail(400) if model == "gone" else MISREAD if model == "weak" or "Guess." in request.prompt else PLAN

    add_cases(shop, takings=TAKINGS)
    model_server.respond = respond
    with pytest.raises(Refusal, match="takings: Wrong"):
        publish(parts={"prompts": {"plan": EditedText(text=shipped_prompts()["plan"] + " Guess.", version=2)}})
    endpoint = ModelEndpoint.objects.create(name="local", url=model_server.url)
    ModelRoute.objects.create(role="plan", endpoint=endpoint, model="weak")
    with pytest.raises(CommandError, match="takings: Wrong"):
        command("publish")
    ModelRoute.objects.update(model="gone")
    with pytest.raises(CommandError, match="could not finish"):
        command("publish")
    ModelRoute.objects.update(model="strong")
    assert "3 passed" in command("publish")


def test_a_queued_run_publishes_what_was_chosen_and_no_later_edit(shop):
    run = queued(shop, REWORDED, shop.user("lead"))
    rival = start_publishing(run.content, after=1, author=run.author)
    shop.load(NO_DISCOUNT, publish=False)
    assert published().number == 1
    assert (work(run).status, run.release, revenue(shop.user("analysts"))) == (RunStatus.PUBLISHED, 2, 255)
    assert shop.definitions.metric["order_count"].calibers[0].definition == "Settled orders."
    assert (work(rival).status, published().number) == (RunStatus.STOPPED, 2)
    assert "published meanwhile" in rival.job.message


def test_only_a_lead_rules_on_a_blocked_run(shop):
    add_cases(shop, march={"turns": ["revenue in March"], "rows": [[150]]})
    lead = shop.user("lead", "analysts")
    run = work(queued(shop, NO_DISCOUNT, lead))
    with pytest.raises(Refusal, match="Only a lead"):
        Ruling(shop.user("data_owner"), "Mine.", override=True)
    with pytest.raises(Refusal, match="may not see the new answer"):
        overrule(run, Ruling(shop.user("lead"), "Blind.", ["revenue"]))
    overrule(run, Ruling(lead, "Agreed.", ["revenue"]))
    assert (work(run).status, GoldenCase.objects.get(key="revenue").sql) == (RunStatus.BLOCKED, CASES["revenue"]["sql"])
    overrule(run, Ruling(lead, "Agreed too.", ["march"]))
    assert (work(run).status, revenue(lead)) == (RunStatus.PUBLISHED, 275)
    assert set(run.decisions.values_list("author", "release")) == {(lead.pk, 2)}


def test_a_cancelled_publish_waits_to_be_resumed(shop):
    run = queued(shop, REWORDED, shop.user("lead"))
    cancel_run(run)
    assert (work(run).status, published().number) == (RunStatus.CANCELLED, 1)
    resume_run(run, run.author)
    assert (work(run).status, verdicts(run)) == (RunStatus.PUBLISHED, {"revenue": "passed", "stores": "passed"})


def test_each_rollback_goes_one_step_further_back_and_leaves_access(shop):
    GoldenCase.objects.update(is_enabled=False)
    shop.load(NO_DISCOUNT)
    shop.load(NO_DISCOUNT.replace("Paid orders.", "Paid.").replace("group: regional", "group: others"))
    GoldenCase.objects.update(is_enabled=True)
    assert "release 4, a copy of release 2" in command("rollback")
    assert "release 5, a copy of release 1" in command("rollback", "--reason", "Discounts count.")
    assert revenue(shop.user("analysts")) == 255
    assert not ask(shop.user("regional", region="华东"), "revenue").rows
    for options, message in [([], "no earlier release"), (["--to", 9], "no release 9"), (["--to", 1], "already")]:
        with pytest.raises(CommandError, match=message):
            command("rollback", *options)


def test_a_rollback_undoes_what_was_accepted_unless_the_case_was_edited_since(shop):
    add_cases(shop, march={"turns": ["revenue in March"], "rows": [[150]]})
    shop.load(NO_DISCOUNT, publish=False)
    command("publish", "--accept=revenue", "--accept=march", "--reason", "Finance agreed.")
    add_cases(shop, march={"turns": ["order count in March"], "expect": "answer"})
    GoldenCase.objects.update(tags=["kept"])
    command("rollback")
    march, revenue, _ = GoldenCase.objects.all()
    assert (march.expect, revenue.sql, revenue.tags) == ("answer", CASES["revenue"]["sql"], ["kept"])
    with pytest.raises(CommandError, match=r"got worse: 1\.\nshop revenue"):
        command("publish")


def test_the_rollback_button_is_for_leads_and_a_second_click_does_nothing(shop, shop_owner):
    client, button = shop_owner, reverse("admin:agents_release_roll_back")
    shop.load(REWORDED)
    assert button not in client.get(reverse("admin:agents_release_changelist")).text
    client.force_login(lead := shop.user("lead"))
    assert button in client.get(reverse("admin:agents_release_changelist")).text
    address = client.get(button).url
    assert "Settled" in client.get(address).text
    client.force_login(client.user)
    assert (client.post(address).status_code, published().number) == (403, 2)
    client.force_login(lead)
    for _ in range(2):
        client.post(address, {"reason": "Too early."})
    assert list(Decision.objects.values_list("author", "reason", "release")) == [(lead.pk, "Too early.", 3)]

from django.urls import reverse

from agents.approved import learn_lesson, learn_template, lessons_for
from agents.conversations.memory import Memories
from agents.models import ApprovedQuery, Lesson, SavedRequest
from agents.releases.current import published
from agents.releases.drafts import draft_parts
from agents.retrieval import Kind, search, search_in
from evaluation.publishing import publish
from metadata.problems import Code, Problem
from tests.admin_pages import submit

ORDERS = "SELECT COUNT(*) FROM orders o JOIN stores s ON s.id = o.store_id WHERE "
APRIL = "o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-05-01'"
MISSING = Problem(Code.NOT_FOUND, "There is no column named price in 'Oolong'.", "The database said: secret")
WRONG, RIGHT = (f"SELECT {column} FROM products WHERE name = 'Oolong'" for column in ("price", "cost"))


def test_a_draft_keeps_none_of_the_askers_literals(shop, view_of):
    view = view_of(shop.user("analysts"))
    cases = {
        ("tickets at 珠江店 in April", f"s.name = '珠江店' AND status = 'paid' AND {APRIL}"): (
            "tickets at {store} in {period}",
            "s.name = :store AND status = 'paid' AND o.ordered_at >= :period_start AND o.ordered_at < :period_after",
        ),
        ("tickets like Zorblat", "s.name LIKE '%Zorblat%'"): ("tickets like {?}", "s.name LIKE ?"),
        ("tickets of 13800000001", "customer_id = 13800000001"): ("tickets of {number}", "customer_id = :number"),
        ("usual tickets", "customer_id IN (7301, 5) AND s.city = '北京市' AND o.ordered_at > '2026-01-07'"): (
            "usual tickets",
            "customer_id IN (?, 5) AND s.city = ? AND o.ordered_at > ?",
        ),
        (
            "tickets, March or April",
            "o.ordered_at BETWEEN '2026-03-01' AND '2026-03-31' OR o.ordered_at >= '2026-04-01'",
        ): (
            "tickets, {period} or {period2}",
            "o.ordered_at BETWEEN :period_start AND :period_end OR o.ordered_at >= :period2_start",
        ),
        ("tickets near 珠江店", "s.id = 3"): ("tickets near {store}", "s.id = 3"),
    }
    for (question, where), expected in cases.items():
        learn_template(view, question, f"{ORDERS}{where} -- for Zorblat")
        draft = SavedRequest.objects.last()
        assert (draft.question, " ".join(draft.sql.split()).partition("WHERE ")[2]) == expected
        assert (draft.tables, "tickets" in draft.keywords) == (["orders", "stores"], True)


def test_a_draft_is_private_until_an_owner_publishes_a_copy(shop, shop_owner, view_of, talk):
    other = shop.user("regional", region="华东")
    for _ in range(2):
        learn_template(view_of(talk.analyst), "tickets in April", ORDERS + APRIL)
    draft = SavedRequest.objects.get()
    assert draft.times == 2
    assert search(talk.analyst, None, "tickets", kinds=[Kind.APPROVED])[0].template.is_draft
    assert search(other, None, "tickets", kinds=[Kind.APPROVED]) == []
    assert talk("tickets in March").trust is None

    link = f"{reverse('admin:agents_approvedquery_add')}?copy={draft.pk}"
    for page in (
        reverse("admin:agents_draftquery_changelist"),
        reverse("admin:agents_draftquery_change", args=[draft.pk]),
    ):
        text = shop_owner.get(page).text
        assert link in text and talk.analyst.username not in text
    assert submit(shop_owner, link).status_code == 302
    assert "tickets" in shop_owner.get(link).text
    assert SavedRequest.objects.get(pk=draft.pk).is_reviewed
    publish(parts=draft_parts())
    answer = talk("tickets in March", user=other)
    assert (answer.trust, answer.rows) == ("verified", ((1,),))

    shop_owner.force_login(shop.user("data_owner"))  # who owns no source
    assert (
        "tickets" not in shop_owner.get(link).text + shop_owner.get(reverse("admin:agents_draftquery_changelist")).text
    )
    approved = ApprovedQuery.objects.get(purpose="approved")
    assert shop_owner.get(reverse("admin:agents_approvedquery_change", args=[approved.pk])).status_code == 302


def test_a_lesson_is_private_until_published_and_never_names_a_denied_column(shop, shop_owner, view_of):
    asker, other, east = shop.user("analysts"), shop.user("analysts"), shop.user("regional", region="华东")

    def lessons(user, *tables):
        return lessons_for(view_of(user), published(), "what do they cost", tables or ["products"])

    learn_lesson(view_of(asker), WRONG, MISSING, RIGHT)
    text = "There is no column named price in '?'. What worked: `SELECT price FROM` → `SELECT cost FROM`"
    assert (lessons(asker), lessons(asker, "stores"), lessons(other)) == ([text], [], [])
    link = f"{reverse('admin:agents_lesson_add')}?copy={Lesson.objects.get().pk}"
    assert link in shop_owner.get(reverse("admin:agents_lesson_changelist")).text
    assert link in shop_owner.get(reverse("admin:agents_lesson_change", args=[Lesson.objects.get().pk])).text
    assert submit(shop_owner, link, tables="nowhere").status_code == 200
    assert submit(shop_owner, link).status_code == 302
    assert lessons(other) == []
    publish(parts=draft_parts())
    assert (lessons(asker), lessons(other), lessons(east)) == ([text], [text], [])


def test_an_evaluation_learns_nothing_and_uses_nothing_private(shop, view_of):
    user = shop.user("analysts")
    rehearsing = view_of(user, Memories(user, keeps=False))
    for view, count in ((rehearsing, 0), (view_of(user), 1)):
        learn_template(view, "tickets in April", ORDERS + APRIL)
        learn_lesson(view, WRONG, MISSING, RIGHT)
        assert SavedRequest.objects.count() == Lesson.objects.count() == count
    assert search_in([rehearsing], published(), "tickets", kinds=[Kind.APPROVED]) == []
    assert lessons_for(rehearsing, published(), "cost", ["products"]) == []

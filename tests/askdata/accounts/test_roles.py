import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.urls import reverse

from agents.asking import ask
from askdata.accounts.roles import Role

pytestmark = pytest.mark.django_db


@pytest.fixture
def member(client):
    def sign_in(role):
        user = User.objects.create_user(role)
        user.groups.add(Group.objects.get(name=role))
        client.force_login(user)
        return user

    return sign_in


@pytest.mark.parametrize(
    ("permission", "holders"),
    [
        ("metrics.change_caliber", {Role.DATA_OWNER, Role.LEAD}),
        ("metadata.add_source", {Role.DATA_OWNER, Role.LEAD}),
        ("metadata.change_accessgrant", {Role.DATA_OWNER, Role.LEAD}),
        ("agents.view_release", {Role.DATA_OWNER, Role.LEAD}),
        ("agents.publish_release", {Role.LEAD}),
        ("metadata.change_userattribute", set()),
        ("auth.change_user", set()),
        ("auth.change_group", set()),
        ("askdata.view_apitoken", set()),
    ],
)
def test_who_holds(member, permission, holders):
    app, codename = permission.split(".")
    assert Permission.objects.filter(content_type__app_label=app, codename=codename).exists()
    assert {role for role in Role if member(role).has_perm(permission)} == holders


def test_no_role_reads_conversations_or_memories():
    private = Permission.objects.filter(content_type__model__in=["conversation", "turn", "memory"])
    assert not private.filter(group__isnull=False).exists()


@pytest.mark.parametrize(("role", "status"), [(Role.BUSINESS_USER, 403), (Role.DATA_OWNER, 200), (Role.LEAD, 200)])
def test_membership_is_enough_for_the_admin(member, client, role, status):
    member(role)
    assert client.get("/admin/", follow=True).status_code == status
    assert ('href="/admin/"' in client.get("/").text) is (status == 200)


def test_the_admin_shares_the_sign_in_page(client):
    assert client.get("/admin/auth/user/", follow=True).redirect_chain[-1][0] == "/sign-in/?next=/admin/auth/user/"


def test_an_owner_cannot_raise_their_own_rights(member, client):
    owner, lead = member(Role.DATA_OWNER), Group.objects.get(name=Role.LEAD)
    owner.user_permissions.add(
        *Permission.objects.filter(content_type__app_label="auth")
    )  # even given these by mistake
    form = {"username": "x", "name": "x", "is_active": "on", "is_superuser": "on", "groups": [lead.pk]}
    for path in (f"user/{owner.pk}/change", f"user/{owner.pk}/password", "user/add", f"group/{lead.pk}/change"):
        assert client.post(f"/admin/auth/{path}/", form).status_code == 403, path


def test_the_sidebar_leads_to_what_its_viewer_may_open(member, client, admin_user):
    def links():
        return {
            item["link"] for group in client.get("/admin/").context["sidebar_navigation"] for item in group["items"]
        }

    client.force_login(admin_user)
    admin.autodiscover()
    lists = {reverse(f"admin:{m._meta.app_label}_{m._meta.model_name}_changelist") for m in admin.site._registry}
    assert links() >= {"/", *lists}
    member(Role.DATA_OWNER)
    assert "/admin/askdata/apitoken/" not in links()
    assert {client.get(link).status_code for link in links()} == {200}


def test_an_administrator_adds_a_user_with_a_role(admin_client):
    form = {"attributes-TOTAL_FORMS": 0, "attributes-INITIAL_FORMS": 0, "username": "ann"}
    form |= {"provider_account-TOTAL_FORMS": 0, "provider_account-INITIAL_FORMS": 0}
    page = admin_client.post("/admin/auth/user/add/", form | {"usable_password": "false"})
    admin_client.post(page.url, form | {"is_active": "on", "groups": [Group.objects.get(name=Role.LEAD).pk]})
    assert User.objects.get(username="ann").has_perm("agents.publish_release")


def test_viewing_a_user_does_not_show_the_password_hash(member, client, admin_user):
    member(Role.DATA_OWNER)
    page = client.get(f"/admin/auth/user/{admin_user.pk}/change/")
    assert page.status_code == 200
    assert admin_user.password[-20:] not in page.text


def test_the_help_for_a_password_is_translated(admin_client, admin_user):
    page = admin_client.get(f"/admin/auth/user/{admin_user.pk}/change/", headers={"Accept-Language": "zh-hans"})
    assert "设置新密码</a>" in page.text and "Raw passwords" not in page.text


def test_deleting_a_user_does_not_show_their_questions(admin_client):
    ask(user := User.objects.create_user("ann"), "a private question")
    path = f"/admin/auth/user/{user.pk}/delete/"
    assert "a private question" not in admin_client.get(path).text.lower()
    admin_client.post(path, {"post": "yes"})
    assert not User.objects.filter(username="ann").exists()

import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from agents.models import Document
from askdata.accounts.users import ensure_user

pytestmark = [pytest.mark.django_db, pytest.mark.one_database_is_enough]
LIST = "/admin/agents/document/"


def signed_in(name, *groups):
    (client := Client()).force_login(ensure_user(name, groups=groups))
    return client


def upload(client, files, **fields):
    sent = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    return client.post(f"{LIST}add/", {"files": sent, **fields}, follow=True)


def texts():
    return sorted(Document.objects.values_list("passages__text", flat=True))


def test_an_owner_uploads_searches_replaces_and_deletes():
    ann = signed_in("ann", "data_owner", "hr")
    hr = Group.objects.get(name="hr")
    assert "not both" in upload(ann, {"a.txt": "x"}, groups=[hr.pk], everyone="on").text and not texts()
    page = upload(ann, {"leave.txt": "Annual leave is <b>ten</b> days.", "bad.pdf": "x"}, groups=[hr.pk]).text
    assert "Added leave.txt." in page and "Could not load bad.pdf." in page
    document = Document.objects.get()
    change = f"{LIST}{document.pk}/change/"
    for page in (ann.get(change), ann.post(LIST, {"question": "annual leave"})):
        assert "&lt;b&gt;ten" in page.text and "Weak match" not in page.text
    assert "Weak match" in ann.post(LIST, {"question": "annual parking fee"}).text

    upload(ann, {"leave.txt": "Eleven."})
    assert texts() == ["Eleven."] and list(document.groups.all()) == [hr]
    fields = {"everyone": "on", "owners": [document.owners.get().pk]}
    page = ann.post(change, fields | {"replacement": SimpleUploadedFile("new.pdf", b"x")}, follow=True)
    assert "The earlier version stays in use." in page.text and texts() == ["Eleven."]
    ann.post(change, fields | {"replacement": SimpleUploadedFile("new.md", b"Twelve.")})
    assert list(Document.objects.values_list("name", "everyone", "passages__text")) == [("new.md", True, "Twelve.")]
    ann.post(f"{LIST}{document.pk}/delete/", {"post": "yes"})
    assert not texts()


@pytest.mark.parametrize("is_reader", [False, True])
def test_another_owner_cannot_manage_it_and_reads_it_only_as_a_reader(is_reader):
    ann, bob = signed_in("ann", "data_owner", "hr"), signed_in("bob", "data_owner", "hr" if is_reader else "sales")
    upload(ann, {"salaries.txt": "Bonuses are secret."}, groups=[Group.objects.get(name="hr").pk])
    document = Document.objects.get()
    own = f"{LIST}{document.pk}/"
    assert ("salaries" in bob.get(LIST).text) is is_reader
    assert ("salaries" in bob.get(f"{own}history/", follow=True).text) is is_reader
    for page in (bob.get(f"{own}change/", follow=True), bob.post(LIST, {"question": "bonuses"})):
        assert ("are secret" in page.text) is is_reader
    bob.post(f"{own}change/", {"everyone": "on"})
    bob.post(f"{own}delete/", {"post": "yes"})
    bob.post(LIST, {"action": "delete_selected", "_selected_action": [document.pk], "post": "yes"})
    upload(bob, {"salaries.txt": "Mine."}, everyone="on")
    document.refresh_from_db()
    assert not document.everyone and texts() == ["Bonuses are secret.", "Mine."]
    ann.post(LIST, {"action": "delete_selected", "_selected_action": [document.pk], "post": "yes"})
    assert texts() == ["Mine."]


def test_a_business_user_cannot_upload():
    upload(signed_in("cat", "business_user"), {"a.txt": "x"}, everyone="on")
    assert not texts()

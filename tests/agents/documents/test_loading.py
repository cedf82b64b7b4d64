import os
from io import StringIO

import pytest
from django.contrib.auth.models import Group, User
from django.core.management import CommandError, call_command

from agents.documents.access import readable_documents
from agents.documents.index import library_version
from agents.documents.library import remove_text, store_text
from agents.models import Document, Passage
from metadata.models.access import StandIn
from tests.agents.documents.samples import pdf

pytestmark = pytest.mark.django_db


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("askdata.management.base.prepare_home", lambda: None)
    (tmp_path / "docs/hr").mkdir(parents=True)
    (tmp_path / "docs/returns.md").write_text("Seven days.")
    (tmp_path / "docs/hr/leave.TXT").write_text("Ten days.")
    return tmp_path / "docs"


def load(*arguments):
    call_command("load_documents", *map(str, arguments), stdout=(out := StringIO()), stderr=out)
    return out.getvalue()


def texts():
    return set(Passage.objects.values_list("text", flat=True))


def titles(user):
    return [document.title for document in readable_documents(user)]


def test_only_what_changed_is_stored_again(folder):
    assert "2 added" in load(folder)
    version, kept = library_version(), Passage.objects.get(text="Ten days.").pk
    assert "0 added, 0 changed, 2 unchanged" in load(folder)
    assert "1 unchanged" in load(folder / "hr") and "1 unchanged" in load(folder / "returns.md")
    assert library_version() == version
    (folder / "returns.md").write_text("Nine days.")
    assert "Updated returns.md." in load(folder)
    assert library_version() != version and texts() == {"Nine days.", "Ten days."}
    assert Passage.objects.get(text="Ten days.").pk == kept


def test_bad_files_are_named_and_the_rest_load(folder):
    files = {"scan.pdf": pdf([]), "part.pdf": pdf(["Text"], [], [], ["More"], []), "old.doc": b"x", "logo.png": b"x"}
    for name, data in (files | {"~$returns.docx": b"x", ".draft.md": b"x", os.fsdecode(b"\xcd.md"): b"Odd"}).items():
        (folder / name).write_bytes(data)
    (folder / "lost.md").symlink_to(folder / "nowhere")
    said = load(folder)
    assert "Could not load scan.pdf. The PDF has no text" in said and "Could not load lost.md." in said
    assert "Added part.pdf. These pages have no text, and may be scanned: 2–3, 5." in said
    assert "not documents: logo.png." in said and "4 added, 0 changed, 0 unchanged, 0 removed, 3 failed." in said
    with pytest.raises(CommandError, match="No document could be loaded"):
        load(folder / "scan.pdf")


def test_a_failed_version_keeps_the_old_text_but_not_the_old_readers(folder):
    load(folder, "--everyone")
    (folder / "returns.md").write_bytes(b"")
    assert "The earlier version stays in use." in load(folder, "--group", "hr", "--prune")
    assert "Seven days." in texts() and titles(User.objects.create(username="ann")) == []


def test_pruning_removes_only_what_left_this_folder(folder):
    (neighbour := folder.with_name("docs2")).mkdir()
    (neighbour / "returns.md").write_text("Other.")
    store_text("answer", "Q", "Confirmed.")
    load(neighbour), load(folder)
    (folder / "returns.md").unlink()
    assert "still in use: returns.md" in load(folder) and "Seven days." in texts()
    assert "Removed returns.md." in load(folder, "--prune")
    (neighbour / "returns.md").unlink()
    for empty in (neighbour, folder / "missing"):
        with pytest.raises(CommandError, match=empty.name):
            load(empty, "--prune", "--group", "new")
    assert texts() == {"Ten days.", "Other.", "Confirmed."} and not Group.objects.filter(name="new")


def test_access_is_closed_until_given_and_counts_at_once(folder):
    ann, root = User.objects.create(username="ann"), User.objects.create(username="root", is_superuser=True)
    assert "Only superusers" in load(folder, "--owner", "ann")
    assert (titles(ann), titles(root)) == ([], ["leave", "returns"])
    assert "The group hr is new" in load(folder / "hr", "--group", "hr", "--group", "audit")
    ann.groups.set(Group.objects.filter(name__in=["hr", "audit"]))
    load(folder)
    assert titles(ann) == ["leave"]
    stand_in = StandIn(pk=ann.pk)
    assert titles(stand_in) == []
    stand_in.group_names = ["hr"]
    ann.groups.clear()
    assert (titles(ann), titles(stand_in)) == ([], ["leave"])
    assert "readers changed: 2" in load(folder, "--everyone") and titles(ann) == ["leave", "returns"]
    ann.is_active = False
    assert titles(ann) == []


def test_a_text_is_replaced_and_removed_by_its_name():
    group, empty = Group.objects.create(name="hr"), library_version()
    store_text("answer", "Q", "Old.", everyone=True)
    document = store_text("answer", "Q", "New.", [group], Document.Kind.CONFIRMED_ANSWER)
    assert texts() == {"New."} and not document.everyone and list(document.groups.all()) == [group]
    remove_text("answer")
    assert not texts() and library_version() == empty

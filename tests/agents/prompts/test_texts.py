"""Prompts and skills, from the shipped files through the admin into a release."""

import pytest
from django.urls import reverse

from agents.models import Prompt, Skill
from agents.prompts import prompt_version, render, skills_of, texts
from agents.prompts.checking import prompt_problems, skill_problems
from agents.releases.current import published
from agents.releases.drafts import draft_parts
from agents.tools import Scope, Tool
from evaluation.publishing import publish
from metadata.problems import Code, Refusal
from tests.admin_pages import address, submit

SKILL = """
intent: explain
prompts: [greet]
tools: [look_up, search]
steps:
  - {name: found, tool: look_up, arguments: {name: "{{ question }}"}, fallbacks: {NOT_FOUND: {tool: search}}}
output: "{{ found }}"
"""


@pytest.fixture
def ship(tmp_path, monkeypatch, admin_client):
    """Install a version of AskData whose prompt has this text, and open the list of prompts."""
    known = {name: Tool(name, Scope.METADATA, str) for name in ("look_up", "search")}
    monkeypatch.setattr("agents.prompts.checking.tools", lambda: known)

    def install(text):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        (folder / "greet.jinja").write_text(text)
        (folder / "explain.yaml").write_text(SKILL)
        monkeypatch.setattr(texts, "SHIPPED", folder)
        return admin_client.get(reverse("admin:agents_prompt_changelist"))

    install("Hello {{ name }}.")
    return install


def greeting():
    return render(published(), "greet", name="Li")


def test_what_is_shipped_passes_the_checks():
    assert not [problem for name, text in texts.shipped_prompts().items() for problem in prompt_problems(name, text)]
    assert not [problem for text in texts.shipped_skills().values() for problem in skill_problems(text, [])]


def test_an_upgrade_applies_unless_the_prompt_was_edited(ship, admin_client):
    ship("Hi {{ name }}.")
    prompt = Prompt.objects.get()
    assert (greeting(), prompt.text, prompt.version) == ("Hi Li.", "Hi {{ name }}.", 2)
    assert not draft_parts()["prompts"]

    submit(admin_client, address(prompt), text="Dear\r\n{{ name }}")
    assert greeting() == "Hi Li."
    publish(parts=draft_parts())
    assert "the shipped text has changed since" in ship("Hey {{ name }}.").text
    assert "Hey {{ name }}." in admin_client.get(address(prompt)).text
    assert (greeting(), prompt_version(published(), "greet")) == ("Dear\nLi", "v3")
    assert [bool(entry.history_user) for entry in prompt.history.all()] == [True, False, False]
    assert admin_client.get(address(prompt, "history")).status_code == 200

    restore = {"action": "restore", "_selected_action": prompt.pk}
    admin_client.post(reverse("admin:agents_prompt_changelist"), restore)
    publish(parts=draft_parts())
    assert greeting() == "Hey Li."


@pytest.mark.parametrize(("text", "reason"), [("{{ nmae }}", "Did you mean name?"), ("{% if %}", "line 1")])
def test_a_broken_prompt_is_neither_saved_nor_published(ship, admin_client, text, reason):
    assert reason in submit(admin_client, address(Prompt.objects.get()), text=text).text
    assert Prompt.objects.get().version == 1
    Prompt.objects.update(text=text)
    with pytest.raises(Refusal, match="greet: "):
        publish(parts=draft_parts())
    assert greeting() == "Hello Li."


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("[greet]", "[great]", "no prompt named great"),
        ("[look_up, search]", "[look_up, search, drop]", "no tool named drop"),
        ("[look_up, search]", "[look_up]", "search is not among"),
        ("NOT_FOUND", "SOMETIMES", "steps.0.fallbacks"),
        ("steps:", "steps:\n  - {name: found, tool: search}", "Several steps"),
        ("{{ found }}", "{{ found", "does not work"),
        ("intent: explain", "intent: [", "not valid YAML"),
    ],
)
def test_a_skill_is_checked(ship, old, new, reason):
    assert skill_problems(SKILL, []) == []
    assert reason in str(skill_problems(SKILL.replace(old, new), [])[0])


def test_an_edited_skill_is_part_of_a_release(ship, admin_client):
    admin_client.get(reverse("admin:agents_skill_changelist"))
    submit(admin_client, address(Skill.objects.get()), text=SKILL.replace("NOT_FOUND", "TIMEOUT"))
    assert list(skills_of(published())["explain"].steps[0].fallbacks) == [Code.NOT_FOUND]
    publish(parts=draft_parts(["skills"]))
    assert list(skills_of(published())["explain"].steps[0].fallbacks) == [Code.TIMEOUT]

"""Many users of one server, and a source with its questions for them to ask."""

import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import yaml
from websockets.sync.client import connect

from benchmarks.stage import Server, printed, start_django

GROUP = "crowd"


@dataclass(frozen=True)
class Question:
    text: str
    today: date | None = None

    def earlier(self, days: int) -> "Question":
        """The same words on another day, which name other periods."""
        return Question(self.text, self.today and self.today - timedelta(days))


@dataclass(frozen=True)
class Person:
    token: str
    cookie: str

    def ask(self, server: Server, question: Question, conversation: str | None = None) -> dict[str, Any]:
        body = {"question": question.text, "today": question.today and str(question.today)}
        reply = server.call("/api/v1/ask", body | {"conversation": conversation}, Authorization=f"Bearer {self.token}")
        return json.loads(reply[1])

    @contextmanager
    def chat(self, server: Server) -> Iterator["Chat"]:
        address, headers = f"ws://127.0.0.1:{server.port}/ws/chat", {"Cookie": self.cookie}
        with connect(address, origin=server.origin, additional_headers=headers, proxy=None, open_timeout=60) as socket:
            yield Chat(socket)


@dataclass(frozen=True)
class Chat:
    socket: Any

    def ask(self, text: str) -> str:
        """The status of the answer."""
        self.socket.send(json.dumps({"question": text, "turn": uuid.uuid4().hex}))
        while not (shown := re.search(r'<div class="answer (\w+)', self.socket.recv(timeout=120))):
            pass
        return shown[1]


def install(case: Path | None, scratch: Path) -> tuple[list[Question], str]:
    """Gives the first turn of each case, and a group that may read every table.

    A case folder holds data.sqlite, bundle.yaml and cases.jsonl. Without one, it is the demo.
    """
    start_django()
    if case is None:
        from askdata.demo import HEAD_OFFICE
        from askdata.demo.golden import demo_cases
        from askdata.demo.install import ensure_demo
        from metadata.models import Job

        ensure_demo()
        Job.objects.all().delete()  # the demo's first evaluation would take one of the cores
        return [Question(each.turns[0], each.today) for each in demo_cases(date.today())], HEAD_OFFICE
    bundle = yaml.safe_load((case / "bundle.yaml").read_bytes())
    bundle["access"] = [{"group": GROUP, "tables": "all"}]
    (scratch / "bundle.yaml").write_text(yaml.safe_dump(bundle, sort_keys=False))
    printed("add_source", bundle["source"], f"sqlite:///{case.resolve()}/data.sqlite")
    printed("load_bundle", scratch / "bundle.yaml", "--publish")
    cases = map(json.loads, (case / "cases.jsonl").read_text("utf-8").splitlines())
    return [Question(each["turns"][0], date.fromisoformat(each["today"])) for each in cases], GROUP


def gather(count: int, group: str) -> list[Person]:
    """Ordinary users, so that every access check is made."""
    from django.conf import settings
    from django.test import Client

    from askdata.accounts.users import ensure_user
    from askdata.models import ApiToken

    people = []
    for number in range(count):
        user, browser = ensure_user(f"person-{number}", groups=[group]), Client()
        browser.force_login(user)
        people.append(Person(ApiToken.issue(user), f"{settings.SESSION_COOKIE_NAME}={browser.session.session_key}"))
    return people

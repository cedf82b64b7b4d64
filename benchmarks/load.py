"""The web process under load: one rung 1 answer, 100 users, 50 turns on a slow model, and memory.

    uv run python -m benchmarks load [answer|users|waiting|memory] [CASE_FOLDER] [--questions 20000]

With no measurement named, it takes all but `memory`. It reads /proc, and so needs Linux.
"""

import os
import re
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median, quantiles
from threading import Barrier, Event
from typing import Any
from unittest.mock import patch

from benchmarks.crowd import Person, Question, gather, install
from benchmarks.features.doors import Doors
from benchmarks.stage import Server, scratch_home, serving

USERS, TURNS_EACH = 100, 10
WAITING, ASKING_MEANWHILE, MODEL_SECONDS = 50, 4, 10
MEMORY_READINGS = 10
UNKNOWN_WORD = "spondulicks"  # in no lexicon, so only a model can read it
PERIODS = ("{year}年{month}月", "{year}年", "最近{days}天", "last {days} days", "{year}-{month:02}", "in {year}")


@dataclass(frozen=True)
class Scene:
    questions: list[Question]
    people: list[Person]
    definitions: Any  # metrics.definitions.Definitions, which cannot be imported before Django is set up

    def on_rung_1(self, server: Server) -> list[Question]:
        return [question for question in self.questions if _is_rung_1(self.people[0].ask(server, question))]


def answer(scene: Scene) -> None:
    """One user, one question at a time. The first pass meets every question for the first time."""
    person = scene.people[0]
    with serving("serve") as server:
        _wait_until_idle(server)
        with person.chat(server) as chat:
            print(f"the first answer after a start, in the chat: {_timed(chat.ask, scene.questions[0].text)[0]:.0f} ms")
        first = {question: _timed(person.ask, server, question) for question in scene.questions[1:]}
        questions = [question for question, (_time, reply) in first.items() if _is_rung_1(reply)]
        _print_times("API, never asked before", [first[question][0] for question in questions])
        before = _cpu_seconds(server)
        later = [_timed(person.ask, server, each.earlier(days)) for days in (3, 11, 40, 75) for each in questions]
        spent = (_cpu_seconds(server) - before) * 1000 / len(later)
        _print_times("API, asked on other days", [took for took, reply in later if _is_rung_1(reply)])
        print(f"the server's CPU: {spent:.1f} ms an answer")
        with person.chat(server) as chat:
            _print_times("chat", [_timed(chat.ask, question.text)[0] for question in questions])


def users(scene: Scene) -> None:
    """Each user asks again as soon as they have an answer."""
    with serving("serve") as server:
        known = scene.on_rung_1(server)
        with scene.people[0].chat(server) as chat:  # the chat asks as of today, when some have no answer
            questions = [question for question in known if chat.ask(question.text) == "answered"]
        together = Barrier(USERS)

        def by_api(person: Person) -> list[tuple[float, str]]:
            together.wait(120)
            chosen = Random(person.cookie).choices(questions, k=TURNS_EACH)
            return [_timed(lambda question: _status(person.ask(server, question)), each) for each in chosen]

        def by_chat(person: Person) -> list[tuple[float, str]]:
            with person.chat(server) as chat:
                together.wait(120)
                return [_timed(chat.ask, each.text) for each in Random(person.cookie).choices(questions, k=TURNS_EACH)]

        for door, visit in {"API": by_api, "chat": by_chat}.items():
            began, before = time.perf_counter(), _cpu_seconds(server)
            with ThreadPoolExecutor(USERS) as crowd:
                turns = [turn for visited in crowd.map(visit, scene.people) for turn in visited]
            rate = len(turns) / (time.perf_counter() - began)
            _print_times(f"{USERS} users, {door}", [took for took, _status in turns])
            spent = (_cpu_seconds(server) - before) * 1000 / len(turns)
            print(
                f"  {dict(Counter(status for _took, status in turns))}, {rate:.0f} a second, {spent:.1f} ms of CPU each"
            )
            print(f"  {_memory(server)}")


def waiting(scene: Scene) -> None:
    """Rung 1 is timed from the moment that the slow turns arrive until the last of them is answered."""
    with _scripted_model(scene) as model, serving("serve") as server:
        questions, is_over = scene.on_rung_1(server), Event()
        model.seconds = MODEL_SECONDS

        def meanwhile(person: Person) -> list[tuple[float, dict[str, Any]]]:
            turns, order = [], cycle(Random(person.cookie).sample(questions, len(questions)))
            while not is_over.is_set():
                turns.append(_timed(person.ask, server, next(order)))
            return turns

        with ThreadPoolExecutor(WAITING + ASKING_MEANWHILE) as crowd:
            quick = crowd.map(meanwhile, scene.people[-ASKING_MEANWHILE:])
            try:
                slow = Counter(crowd.map(lambda person: _through_the_model(person, server), scene.people[:WAITING]))
            finally:
                is_over.set()
            turns = [turn for asked in quick for turn in asked]
        print(f"{model.most_waiting} waited at once on a model that takes {MODEL_SECONDS} s: {dict(slow)}")
        _print_times(f"rung 1 meanwhile, {ASKING_MEANWHILE} users", [took for took, _reply in turns])
        print(f"  {dict(Counter(_status(reply) for _took, reply in turns))}, {_memory(server)}")


def memory(scene: Scene, count: int) -> None:
    """Made-up questions from four users at a time, mixed with the chat, a model, MCP and documents."""
    with _scripted_model(scene), serving("serve") as server, ThreadPoolExecutor(4) as crowd:
        doors = Doors(server)

        def turn(number: int) -> str:
            random, person = Random(number), scene.people[number % USERS]
            question = _made_up(scene, random)
            match number % 50:
                case 0:
                    return f"model {_through_the_model(person, server)}"
                case 1:
                    doors.mcp("ask", question=question.text)
                    return "MCP"
                case 2:
                    reply = person.ask(server, Question(f"What does the policy say about {question.text}?"))
                    return "documents" if reply.get("citations") else _status(reply)
                case 3 | 4 | 5 | 6:
                    with person.chat(server) as chat:
                        return f"chat {chat.ask(question.text)}"
            return _status(person.ask(server, question))

        statuses, step = Counter(), count // MEMORY_READINGS
        numbers = iter(range(count))
        for reading in range(1, MEMORY_READINGS + 1):
            statuses.update(crowd.map(turn, islice(numbers, step)))
            print(f"after {reading * step:>6} questions: {_memory(server)}", flush=True)
        print(dict(statuses))


def _made_up(scene: Scene, random: Random) -> Question:
    case = random.choice(scene.questions).earlier(random.randrange(300))
    if random.random() < 0.3:
        return case
    metric = random.choice(scene.definitions.metrics)
    dimension = random.choice([each for each in scene.definitions.dimensions if each.type == "category"])
    year = case.today.year - random.randint(1, 2)
    period = random.choice(PERIODS).format(year=year, month=random.randint(1, 12), days=random.randint(2, 400))
    rank = random.choice(["", f"top {random.randint(2, 200)}"])
    return Question(f"{period} {metric.label} by {dimension.label} {rank}", case.today)


def _through_the_model(person: Person, server: Server) -> str:
    """Agrees to the model's reading, as the asker must."""
    reply = person.ask(server, Question(UNKNOWN_WORD))
    if options := reply.get("options"):
        reply = person.ask(server, Question(options[0]["say"]), reply["conversation"])
    return f"{_status(reply)} on rung {reply.get('rung')}"


@contextmanager
def _scripted_model(scene: Scene) -> Iterator[Any]:
    """Servers started inside use it. It takes the unknown word for the first metric, and makes nothing of the rest."""
    from tests.model_server import ModelServer

    metric = scene.definitions.metrics[0].name
    plan = {"intent": "data", "metrics": [metric], "words": [{"said": UNKNOWN_WORD, "means": metric}]}

    class Model(ModelServer):
        request_queue_size = USERS
        seconds = most_waiting = 0
        daemon_threads = True

    def respond(request: Any) -> object:
        held.append(request)
        model.most_waiting = max(model.most_waiting, len(held))
        time.sleep(model.seconds)
        held.pop()
        model.requests.clear()
        return plan if UNKNOWN_WORD in request.prompt else {"intent": "out_of_scope"}

    held: list[object] = []
    with closing(Model()) as model, patch.dict(os.environ, ASKDATA_MODEL_URL=model.url, ASKDATA_MODEL="scripted"):
        model.respond = respond
        yield model


def _is_rung_1(reply: dict[str, Any]) -> bool:
    return reply.get("status") == "answered" and reply["rung"] == 1


def _status(reply: dict[str, Any]) -> str:
    return " ".join(filter(None, [reply.get("status"), (reply.get("error") or {}).get("code")]))


def _timed(work: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    began = time.perf_counter()
    result = work(*arguments)
    return (time.perf_counter() - began) * 1000, result


def _print_times(name: str, times: Sequence[float]) -> None:
    high = quantiles(times, n=20, method="inclusive")[-1]
    print(f"{name}: median {median(times):.1f} ms, p95 {high:.1f}, worst {max(times):.0f}, of {len(times)}", flush=True)


def _cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _wait_until_idle(server: Server) -> None:
    spent = -1.0
    while spent < (spent := _cpu_seconds(server)) - 0.02:
        time.sleep(0.5)


def _memory(server: Server) -> str:
    status = dict(re.findall(r"(\w+):\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text()))
    now, peak = (int(status[name]) * 1024 / 1e6 for name in ("VmRSS", "VmHWM"))
    return f"{now:.0f} MB resident (peak {peak:.0f}), {status['Threads']} threads"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("measurement", nargs="?", choices=["answer", "users", "waiting", "memory"])
    parser.add_argument("case", nargs="?", type=Path, help="a case folder; by default the demo")
    parser.add_argument("--questions", type=int, default=20_000, help="for `memory`")
    given = parser.parse_args()
    measurements = {"answer": answer, "users": users, "waiting": waiting}
    with scratch_home() as scratch:
        questions, group = install(given.case, scratch)
        from agents.releases.current import published

        [definitions] = published().definitions.values()
        scene = Scene(questions, gather(USERS, group), definitions)
        if given.measurement == "memory":
            memory(scene, given.questions)
        for name, measure in measurements.items():
            if given.measurement in (name, None):
                measure(scene)


if __name__ == "__main__":
    main()

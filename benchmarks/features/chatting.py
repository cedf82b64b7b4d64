"""What the chat offers around a question."""

from io import BytesIO
from zipfile import ZipFile

from agents.models import Conversation, SavedRequest
from benchmarks.features.asking import prepared
from benchmarks.features.doors import CHAT, expect
from benchmarks.features.history import LONGEST
from benchmarks.features.scene import Scene, feature


@feature("Completion", CHAT, runs=21)
def completion(scene: Scene, door: str) -> None:
    name = scene.company.words.choice(scene.company.customers)
    with scene.timing():
        offered = scene.doors.page("/completions", text=f"last month {name[:-2]}")
    expect(name[-2:] in offered, (name, offered))


@feature("A chip menu, with a search of its values", CHAT)
def chip_menu(scene: Scene, door: str) -> None:
    turn, name = prepared(scene)["turn"], scene.company.words.choice(scene.company.customers)
    with scene.timing():
        menu = scene.doors.page(f"/turns/{turn}/chip", kind="filter", dimension="customer", search=name[:-2])
    expect(name in menu, (name, menu))


@feature("Next questions", CHAT)
def next_questions(scene: Scene, door: str) -> None:
    turn = prepared(scene)["turn"]
    with scene.timing():
        offered = scene.doors.page(f"/turns/{turn}/next")
    expect("<button" in offered, offered)


def _exported(scene: Scene, suffix: str) -> bytes:
    turn = prepared(scene, f"{scene.company.metric().english} by customer for all time")["turn"]
    with scene.timing():
        return scene.doors.download(f"/turns/{turn}/export.{suffix}")


@feature("Export as CSV, a row for each value", CHAT, runs=1)
def export_csv(scene: Scene, door: str) -> None:
    lines = _exported(scene, "csv").count(b"\n")
    expect(lines == scene.company.size.values + 1, f"{lines} lines")


@feature("Export as Excel, a row for each value", CHAT, runs=1)
def export_excel(scene: Scene, door: str) -> None:
    rows = ZipFile(BytesIO(_exported(scene, "xlsx"))).read("xl/worksheets/sheet1.xml").count(b"<row ")
    expect(rows == scene.company.size.values + 1, f"{rows} rows")


@feature("Pinning, and showing the pin", CHAT, runs=5)
def pin(scene: Scene, door: str) -> None:
    answer = prepared(scene)
    with scene.timing():
        scene.doors.submit(f"/turns/{answer['turn']}/pin")
        card = scene.doors.page(f"/pins/{SavedRequest.objects.latest('pk').key}/")
    expect("pin-charts" in card or "pin-rows" in card, card)


@feature("The start page", CHAT)
def start_page(scene: Scene, door: str) -> None:
    with scene.timing():
        page = scene.doors.page("/")
    expect('id="question"' in page, page)


@feature("Opening the longest conversation", CHAT)
def opening(scene: Scene, door: str) -> None:
    with scene.timing():
        page = scene.doors.page(f"/c/{LONGEST}/")
    expect('class="answer' in page, page)


@feature("Searching conversations", CHAT)
def searching(scene: Scene, door: str) -> None:
    wanted = Conversation.objects.all()[scene.company.words.randrange(scene.company.size.conversations)]
    with scene.timing():
        found = scene.doors.page("/conversations/", q=wanted.title)
    expect(str(wanted.pk) in found, found)

from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
PLACES = {name: name for name in ("askdata", "evaluation", "agents", "metrics", "metadata")} | {
    "templates": "askdata/templates"
}


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(tmp_path):
    expected = {
        f"{place}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
    assert {"askdata/templates/chat/page.html", "askdata/static/askdata/chat.js", "askdata/demo/bundle.yaml"} < expected

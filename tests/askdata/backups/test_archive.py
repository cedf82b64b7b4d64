import json
from importlib.metadata import version
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from agents.releases.current import Content, EditedText
from askdata.backups.archive import opened
from evaluation.cases.form import Case
from metadata.problems import Refusal

PARTS = {"keys/secret_key": b"s", "keys/encryption_key": b"e", "tables/t.jsonl": b"[1]\n[2]\n"}
MANIFEST = {
    "format": 1,
    "version": version("askdata"),
    "made_at": "2026-05-01T00:00:00Z",
    "home": "/home",
    "migrations": [],
    "tables": {"t": {"columns": ["id"], "rows": 2, "last_id": 2}},
    "files": [],
}


def zipped(parts=PARTS, **changes):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, part in (parts | {"manifest.json": json.dumps(MANIFEST | changes)}).items():
            archive.writestr(name, part)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def parts_or_refusal(content):
        (path := tmp_path / "backup.zip").write_bytes(content)
        try:
            with opened(path) as (archive, _manifest):
                return {name: archive.read(name) for name in PARTS}
        except Refusal as refusal:
            return str(refusal)

    return parts_or_refusal


def test_no_cut_and_no_wrong_byte_gives_other_content(read):
    whole = zipped()
    assert read(whole) == PARTS
    for place in range(len(whole)):
        assert "damaged" in read(whole[:place])
        found = read(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        assert found == PARTS or "damaged" in found


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (zipped(version="999.0.0"), "newer version of AskData (999.0.0)"),
        (zipped(format=2, tables="in another shape"), "newer version"),
        (zipped(files=["uploads/missing"]), "damaged"),
        (zipped(PARTS | {"files/../outside": b""}, files=["../outside"]), "damaged"),
    ],
    ids=["version", "format", "missing", "outside"],
)
def test_refusals(read, content, said):
    assert said in read(content)


def test_an_older_one_with_files_is_read(read):
    assert read(zipped(PARTS | {"files/uploads/a..b": b""}, files=["uploads/a..b"], version="0.0.9")) == PARTS


def test_digests_do_not_depend_on_the_order_of_keys():
    def digests(*names):
        user = {"attributes": dict.fromkeys(names, "x")}
        case = Case(id="c", turns=["q"], today="2026-05-01", expect="answer", user=user)
        return case.digest, Content(prompts=dict.fromkeys(names, EditedText(text="t", version=1))).digest

    assert digests("region", "b") == digests("b", "region")
    assert not set(digests("region", "b")) & set(digests("region", "c"))

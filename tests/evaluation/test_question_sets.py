"""Five model-labelled companies, each asked all of its cases with no model."""

from pathlib import Path

import pytest

from evaluation.models import Run, Verdict
from evaluation.runs.reporting import describe
from tests.evaluation.golden import command

SETS = sorted((Path(__file__).parents[1] / "question_sets").iterdir())


@pytest.mark.one_database_is_enough
@pytest.mark.parametrize("folder", SETS, ids=lambda folder: folder.name)
def test_nearly_all_is_right_and_nothing_is_wrong(folder, make_source):
    make_source((folder / "data.sql").read_text(encoding="utf-8"), folder.name)
    command("load_bundle", folder / "bundle.yaml", "--publish")
    command("load_cases", folder / "cases.jsonl", "--source", folder.name)
    command("evaluate")
    results = Run.objects.get().results
    missed = results.exclude(verdict=Verdict.PASSED)
    assert list(map(describe, missed.exclude(verdict=Verdict.DECLINED))) == []
    assert results.count() == (folder / "cases.jsonl").read_bytes().count(b"\n")
    assert missed.count() <= 0.06 * results.count(), list(map(describe, missed))

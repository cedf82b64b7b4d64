import random
from pathlib import Path

import pytest
import yaml

from agents.answers import Answer, AnswerColumn
from agents.charting.choosing import showing
from metrics.query import Measure, MetricQuery
from metrics.reading.drawing import View

CASES = yaml.safe_load(Path(__file__).with_name("choices.yaml").read_text("utf-8"))


def seen(answer):
    shown = showing(answer)
    return {
        "view": shown.view,
        "offers": shown.offers[:-1],
        "drawn": [[list(chart.labels), *(list(each.values) for each in chart.series)] for chart in shown.charts],
        "picks": [list(each.rows) for chart in shown.charts for each in chart.series],
        "partial": [at for chart in shown.charts for at in chart.partial],
        "says": " ".join([*shown.notes, *(note for chart in shown.charts for note in chart.notes)]),
    }


def written(case):
    columns = [AnswerColumn(name=name, label=name, type=kind) for name, kind in case["columns"].items()]
    return Answer(status="answered", text="", trust="verified", columns=columns, rows=case["rows"])


@pytest.mark.one_database_is_enough
def test_each_result_gets_its_chart(talk):
    answers = {question: talk(question) for question in {case["of"] for case in CASES if "of" in case}}
    faults = []
    for case in CASES:
        answer = answers[case["of"]] if "of" in case else written(case)
        found = seen(Answer.model_validate(dict(answer) | {"chart": case.get("ask")} | case.get("but", {})))
        wrong = {key: found[key] for key in found.keys() & case.keys() - {"says"} if found[key] != case[key]}
        is_told = case["says"] in found["says"] if "says" in case else not found["says"]
        if wrong or not is_told or not answer.rows:
            faults.append((case.get("of") or case["rows"], wrong, found["says"]))
    assert faults == []


def sums(rows, view):
    keys = [AnswerColumn(name="k", label="K", type="text", role="dimension")] * (len(rows[0]) - 1)
    value = AnswerColumn(name="v", label="V", type="integer", role="value", additive=True)
    request = MetricQuery(measures=[Measure(metric="v")])
    return Answer(status="answered", text="", columns=[*keys, value], rows=rows, request=request, chart=view)


@pytest.mark.parametrize("seed", range(20))
def test_a_whole_keeps_its_total_and_each_mark_knows_its_row(seed):
    chance = random.Random(seed)
    flat = [(f"a{at}", chance.randint(1, 99)) for at in range(chance.randint(2, 30))]
    crossed = [(a, f"b{at}", chance.randint(1, 99)) for a, _ in flat[:20] for at in range(chance.randint(2, 15))]
    for rows, view in ((flat, View.SHARE), (crossed, View.STACKED)):
        (chart,) = showing(sums(rows, view)).charts
        assert chart.kind == view
        assert sum(value or 0 for each in chart.series for value in each.values) == sum(row[-1] for row in rows)
        for each in chart.series:
            marks = zip(chart.labels, each.values, each.rows, strict=False)
            assert all(
                (rows[row][0], rows[row][-1]) == (label, value) for label, value, row in marks if row is not None
            )


def test_many_groups_lie_flat_and_the_cut_is_stated():
    (chart,) = showing(sums([(f"a{at}", 50 - at) for at in range(50)], None)).charts
    assert (len(chart.labels), chart.lies_flat) == (20, True)
    assert "first 20 of 50" in chart.notes[0]


@pytest.mark.parametrize(("second", "panels"), [(900, [["V", "W"]]), (9, [["V"], ["W"]]), (0, [["V", "W"]])])
def test_a_figure_that_another_would_dwarf_gets_an_axis_of_its_own(second, panels):
    answer = sums([("a", 1), ("b", 2)], None)
    key, value = answer.columns[0], answer.columns[1].but(unit="CNY")
    answer = answer.but(columns=[key, value, value.but(label="W")], rows=[("a", 5000, second), ("b", 4000, None)])
    assert [[each.name for each in chart.series] for chart in showing(answer).charts] == panels

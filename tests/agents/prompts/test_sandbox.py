import pytest

from agents.prompts.sandbox import fill
from metadata.problems import Refusal

VALUES = {"name": "{{ 7 }} <b>", "many": list(range(1000)), "row": {"区": "Xi'an"}, "long": "x" * 1000}


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("{{ name }}", "{{ 7 }} <b>"),
        ("{% for k, v in row.items() %}{{ loop.index }}{{ k }}={{ v }}{% endfor %}", "1区=Xi'an"),
        ("{{ row|tojson }}", '{"区": "Xi\'an"}'),
        ("{{ many[:3]|join(', ') }}", "0, 1, 2"),
        ("{% if missing is defined or many|length > 5 %}yes{% endif %}", "yes"),
    ],
)
def test_a_template_reads_its_values(template, text):
    assert fill(template, VALUES) == text


@pytest.mark.parametrize(
    ("template", "reason"),
    [
        ("{{ name.__class__ }}", "may use only"),
        ("{{ name['__class__'] }}", "unsafe"),
        ("{{ name.ljust(99) }}", "may use only"),
        ("{{ name * 99 }}", "may use only"),
        ("{{ name|center(99) }}", "may use only"),
        ("{% include 'other' %}", "may use only"),
        ("{% set a = name %}", "may use only"),
        ("{% for a in many %}{% for b in many %}{% endfor %}{% endfor %}", "loops more than"),
        ("{% for a in many %}{{ long }}{% endfor %}", "more than 500,000"),
        ("{{ many|join(long)|length }}", "more than 500,000"),
        ("{{ missing }}", "'missing' is undefined"),
        ("\n{% if %}", "line 2"),
        pytest.param("x" * 20_001, "at most 20,000", id="long"),
        pytest.param("{{ " + "(" * 5000, "does not work", id="deep"),
    ],
)
def test_it_can_do_nothing_else(template, reason):
    with pytest.raises(Refusal, match=reason):
        fill(template, VALUES)

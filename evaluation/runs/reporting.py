"""A run in words, and as JUnit XML. Both name cases and reasons, and neither quotes a row."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from xml.etree import ElementTree

from evaluation.models import Result, Run, RunKind, Verdict
from metadata.language import gettext as _
from metadata.language import listed

MOST_NAMED = 20
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_ELEMENTS = {Verdict.FAILED.value: "error", Verdict.BROKEN.value: "error"}


def summary(run: Run) -> str:
    if run.kind == RunKind.REPLAY:
        told = _("Run {number}: {passed} answers are the same, {changed} changed, {failed} failed.")
    else:
        told = _("Run {number}: {passed} passed, {wrong} wrong, {declined} declined, {failed} failed, {broken} broken.")
    counts = Counter(run.results.values_list("verdict", flat=True))
    return told.format(number=run.pk, **{verdict: counts[verdict] for verdict in Verdict.values})


def still_wrong(run: Run) -> list[str]:
    """A line that names them, if there are any. They block nothing, so nothing else would."""
    results = run.results.filter(verdict=Verdict.WRONG, before__verdict=Verdict.WRONG, is_regression=False)
    if not (keys := list(results.values_list("key", flat=True))):
        return []
    message = _("Cases that are wrong both before and after, and so block nothing: {count}, such as {names}.")
    return [message.format(count=len(keys), names=listed(keys[:MOST_NAMED]))]


def describe(result: Result) -> str:
    line = _("{source} {case}: {verdict}. {reason}").format(
        source=result.source, case=result.key, verdict=result.get_verdict_display(), reason=result.reason
    )
    flaky = _("It is flaky: {passes} of {tries} tries passed.").format(passes=result.passes, tries=result.tries)
    return " ".join([line.strip(), *[flaky] * result.is_flaky])


def junit_xml(run: Run, obstacle: str = "") -> bytes:
    """A suite for each source. `obstacle` is why the run could not finish, and must not look like a pass."""
    root = ElementTree.Element("testsuites", name="askdata")
    results = run.results.select_related("source").order_by("source__name", "pk")
    for source, of_source in groupby(results, lambda result: result.source.name):
        _add_suite(root, source, map(_test_case, of_source))
    if obstacle:
        case = ElementTree.Element("testcase", classname="askdata", name="run")
        ElementTree.SubElement(case, "error", message=obstacle)
        _add_suite(root, "askdata", [case])
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{_NOT_XML.sub("?", text)}\n'.encode()


def _add_suite(root: ElementTree.Element, name: str, cases: Iterable[ElementTree.Element]) -> None:
    suite = ElementTree.SubElement(root, "testsuite", name=name)
    suite.extend(cases)
    for attribute, path in {"tests": "testcase", "failures": "*/failure", "errors": "*/error"}.items():
        suite.set(attribute, str(len(suite.findall(path))))


def _test_case(result: Result) -> ElementTree.Element:
    seconds = f"{result.milliseconds / 1000:.3f}"
    case = ElementTree.Element("testcase", classname=result.source.name, name=result.key, time=seconds)
    if result.verdict != Verdict.PASSED:
        kind = f"{result.verdict} (regression)" if result.is_regression else result.verdict
        ElementTree.SubElement(case, _ELEMENTS.get(result.verdict, "failure"), type=kind, message=describe(result))
    return case

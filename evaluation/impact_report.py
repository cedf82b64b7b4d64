"""The impact of a change in words: the tool behind the skill `change_impact`."""

from agents.explaining.calibers.study import Study, place_name
from agents.explaining.form import Section, Statement, not_shown, owner_name, warning
from agents.tools import Scope, ToolContext, tool
from evaluation.impact import Affected, get_change_impact
from metadata.language import gettext as _
from metadata.language import listed
from metadata.lineage.graph import Reach
from metrics.definitions import Definitions
from metrics.query import Measure
from metrics.wording import describe_measure

_MOST_LISTED = 30  # for each reach
_MOST_CASES = 5


@tool(Scope.METADATA)
def describe_impact(
    context: ToolContext, source: str, table: str = "", column: str = "", metric: str = "", caliber: str = ""
) -> list[Section]:
    """What a change touches directly, indirectly and perhaps, and whom to tell. A metric means all its calibers."""
    if metric:
        study = Study(context, source, metric, caliber)
        impacts = [get_change_impact(context, source, table, column, each.id) for each in study.all]
        name = listed(each.label for each in study.all)
    else:
        impacts, name = [get_change_impact(context, source, table, column)], place_name(table, column)
    nearest_last = sorted((each for found in impacts for each in found.affected), key=_distance, reverse=True)
    affected = sorted({(each.kind, each.name): each for each in nearest_last}.values(), key=lambda each: each.name)
    definitions = context.release.definitions.get(source) or Definitions(source=source)
    titles = {
        Reach.DIRECT: _("Direct impact"),
        Reach.INDIRECT: _("Indirect impact"),
        Reach.POTENTIAL: _("Potential impact"),
    }
    by_reach = {reach: [each for each in affected if each.reach is reach] for reach in Reach}
    lead = _("Impact of a change to {name}: {direct} direct, {indirect} indirect and {potential} potential.")
    lead = lead.format(name=name, **{reach.name.lower(): len(found) for reach, found in by_reach.items()})
    closing = []
    if owners := sorted({owner for found in impacts for owner in found.owners}):
        closing.append(Statement(text=_("Tell these owners first: {owners}.").format(owners=listed(owners))))
    if left_out := sum(found.left_out for found in impacts):
        closing.append(not_shown(left_out))
    closing.append(
        Statement(text=_("Only what is recorded in AskData is covered: scripts, views, calibers and reports."))
    )
    sections = [Section.of(titles[reach], _statements(found, definitions)) for reach, found in by_reach.items()]
    return [*sections, Section.of(_("Whom to tell"), closing, lead=lead)]


def _distance(affected: Affected) -> int:
    return list(Reach).index(affected.reach)


def _statements(found: list[Affected], definitions: Definitions) -> list[Statement]:
    others = [each for kind in ("table", "caliber", "report") for each in found if each.kind == kind]
    statements = [_statement(each, definitions) for each in others[:_MOST_LISTED]]
    if len(others) > _MOST_LISTED:
        statements.append(not_shown(len(others) - _MOST_LISTED))
    if cases := [each.name for each in found if each.kind == "case"]:
        text = _("Golden cases: {count}, such as {names}.")
        statements.append(Statement(text=text.format(count=len(cases), names=listed(cases[:_MOST_CASES]))))
    return statements


def _statement(affected: Affected, definitions: Definitions) -> Statement:
    name, owner = affected.name, owner_name(affected.owner)
    if affected.kind == "caliber":
        metric, _colon, caliber = name.partition(":")
        is_one_of_several = len(definitions.metric[metric].calibers) > 1
        name = describe_measure(Measure(metric=metric, caliber=caliber if is_one_of_several else None), definitions)
    if affected.is_restricted:
        return warning(_("{name} is restricted for you. Its owner is {owner}.").format(name=name, owner=owner))
    wording = {
        "table": _("The table {name} (owner: {owner})"),
        "caliber": _("The caliber of {name} (owner: {owner})"),
        "report": _("The report {name} (owner: {owner})"),
    }
    return Statement(text=wording[affected.kind].format(name=name, owner=owner), code=", ".join(affected.columns))

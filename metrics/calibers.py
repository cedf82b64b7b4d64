"""Which caliber answers for a metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Problem, Refusal, did_you_mean, refuse
from metrics.definitions import Caliber, Level, Metric
from metrics.figures import Choice, Reason

_PRECEDENCE = {level: position for position, level in enumerate(Level)}


@dataclass(frozen=True, slots=True)
class Asker:
    """What settles a tie between calibers for one person."""

    departments: frozenset[str] = frozenset()
    remembered: Mapping[str, str] = field(default_factory=dict)  # a caliber's name, by metric


class TiedCalibers(Refusal):
    """Nothing settles the tie, so the asker has to."""

    def __init__(self, metric: Metric, calibers: Sequence[Caliber]) -> None:
        message = _("{metric} has several calibers of the same standing: {calibers}.").format(
            metric=metric.label, calibers=listed(caliber.label for caliber in calibers)
        )
        super().__init__(Problem(Code.AMBIGUOUS, message, _("Which one do you mean?")))
        self.metric = metric
        self.calibers = tuple(calibers)


def in_force(metric: Metric, today: date) -> list[Caliber]:
    return [caliber for caliber in metric.calibers if caliber.expires is None or today <= caliber.expires]


def highest(calibers: Sequence[Caliber]) -> list[Caliber]:
    """Those at the highest level among them."""
    best = min((caliber.level for caliber in calibers), key=_PRECEDENCE.__getitem__, default=None)
    return [caliber for caliber in calibers if caliber.level is best]


def choose(metric: Metric, named: str | None, asker: Asker, today: date) -> Choice:
    current = in_force(metric, today)
    chosen: tuple[Caliber, Reason]
    if named is not None:
        chosen = _named(metric, named, current), "named"
    elif current:
        chosen = _by_precedence(metric, current, asker)
    else:
        raise _expired(metric, max(metric.calibers, key=lambda caliber: caliber.expires or today), current)
    return Choice(metric, *chosen, others=tuple(caliber for caliber in current if caliber is not chosen[0]))


def find_caliber(metric: Metric, name: str) -> Caliber:
    if caliber := metric.caliber(name):
        return caliber
    message = _("{metric} has no caliber named {name}.").format(metric=metric.label, name=name)
    raise refuse(Code.NOT_FOUND, message, did_you_mean(name, (known.name for known in metric.calibers)))


def _named(metric: Metric, name: str, current: Sequence[Caliber]) -> Caliber:
    caliber = find_caliber(metric, name)
    if caliber not in current:
        raise _expired(metric, caliber, current)
    return caliber


def _by_precedence(metric: Metric, current: Sequence[Caliber], asker: Asker) -> tuple[Caliber, Reason]:
    tied = highest(current)
    if len(tied) == 1:
        return tied[0], "only" if len(current) == 1 else "level"
    tied = [caliber for caliber in tied if caliber.department in asker.departments] or tied
    if len(tied) == 1:
        return tied[0], "department"
    for caliber in tied:
        if caliber.name == asker.remembered.get(metric.name):
            return caliber, "remembered"
    raise TiedCalibers(metric, tied)


def _expired(metric: Metric, caliber: Caliber, current: Sequence[Caliber]) -> Refusal:
    message = _("The caliber {caliber} of {metric} was in force only until {date}.").format(
        caliber=caliber.label, metric=metric.label, date=caliber.expires
    )
    others = _("In force today: {calibers}.").format(calibers=listed(other.label for other in current))
    return refuse(Code.UNANSWERABLE, message, others if current else "")

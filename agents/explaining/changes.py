"""An attribution in words, and as a waterfall. It says where a change lies in the data, never what brought it about."""

from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import reduce

from agents.charting.spec import Chart, ChartKind, Series
from agents.explaining.form import Section, Statement, warning
from agents.replying.display import EXACT, show_number, show_value
from metadata.language import gettext as _
from metadata.language import listed, sentences
from metrics.attribution.parts import ZERO, Move, Part
from metrics.attribution.ranking import Split
from metrics.attribution.searching import Attribution, Factor, Level
from metrics.definitions import Definitions, Value
from metrics.figures import Figures
from metrics.wording import describe_value

MOST_STEPS = 7
_MOST_RANKED = 4
_MOST_PLACES, _DIGITS = 9, 12


class ChangeWording:
    def __init__(self, definitions: Definitions, figures: Figures, total: Move) -> None:
        self._definitions, self._figures, self._total = definitions, figures, total
        self._label, self._unit = figures.columns[0].label, figures.columns[0].unit

    def sections(self, found: Attribution) -> Iterator[Section]:
        if found.factors:
            statements = [self._factor(factor) for factor in found.factors]
            offer = _("Why did {metric} change?").format(metric=found.factors[0].choice.metric.label)
            yield Section.of(
                _("Factors"), statements, lead="" if _leading(found) else statements[0].text, offers=[offer]
            )
        if found.whole is None:
            text = _("{metric} does not add up over groups, so its change cannot be shared out among them.")
            text = text.format(metric=self._label)
            yield Section.of(_("Where it changed"), [warning(text)], lead=text)
            return
        yield self._level(_("Where it changed"), found.whole, found.is_ratio, is_whole=True)
        if found.inside and (best := found.whole.best) and (found.inside.splits or found.inside.unchecked):
            title = _("Inside {group}").format(group=self._name(best, best.leaders[0]))
            yield self._level(title, found.inside, found.is_ratio, is_whole=False)

    def waterfall(self, found: Attribution) -> Chart | None:
        """The last step is what the others leave, so that rounding cannot keep them from adding up."""
        if found.whole and (best := found.whole.best) and (best.leaders or not found.factors):
            title, steps = self._dimension(best), self._steps(best)
        elif found.factors:
            title, steps = _("Factors"), [(factor.choice.metric.label, factor.effect) for factor in found.factors]
        else:
            return None
        before, after = (_decimal(side or ZERO) for side in self._total)
        sizes = [_decimal(size) for _name, size in steps[:-1]]
        sizes.append(reduce(EXACT.subtract, [before, *sizes], after))
        return Chart(
            kind=ChartKind.WATERFALL,
            title=f"{self._label} · {title}",
            labels=(_("Earlier period"), *(name for name, _size in steps), _("This period")),
            series=(Series(name=self._label, values=(before, *sizes, after)),),
            unit=self._unit,
            higher_is_better=self._figures.choices[0].metric.better != "lower",
        )

    def _steps(self, split: Split) -> list[tuple[str, Fraction]]:
        parts = sorted(split.parts, key=lambda part: (part not in split.leaders, -abs(part.contribution)))
        steps = [(self._name(split, part), part.contribution) for part in parts[:MOST_STEPS]]
        others = sum((part.contribution for part in parts[MOST_STEPS:]), split.rest * split.is_cut)
        steps += [(_("All others"), others)] * (len(parts) > MOST_STEPS or split.is_cut)
        return steps + [(_("Overlap between groups"), split.rest)] * split.overlaps

    def _level(self, title: str, level: Level, is_ratio: bool, *, is_whole: bool) -> Section:
        notable = [split for split in level.splits if split.leaders][:_MOST_RANKED]
        statements = [self._leaders(split) for split in notable]
        if even := [split for split in level.splits if not split.leaders]:
            text = _("By {dimensions}, no group stands out from the rest.")
            queries = tuple(query for split in even for query in split.queries)
            statements.append(Statement(text=text.format(dimensions=self._dimensions(even)), queries=queries))
        if is_ratio and level.best:
            statements.insert(1, self._mix(level.best))
        if notable and not any(split.is_clear for split in notable):
            text = _("No group clearly accounts for the change: those that added most may have done so by chance.")
            statements.insert(0, Statement(text=text, queries=notable[0].queries))
        statements += self._caveats(level)
        if not statements:
            statements = [Statement(text=_("No dimension divides these rows into several groups."))]
        return Section.of(title, statements, lead=statements[0].text if is_whole else "")

    def _leaders(self, split: Split) -> Statement:
        leaders, moved = split.leaders, sum((part.contribution for part in split.leaders), ZERO)
        values = {
            "dimension": self._dimension(split),
            "groups": listed(self._group(split, part) for part in leaders),
            "amount": self._signed(moved),
            "weight": _percent(sum((part.weight for part in leaders), ZERO)),
        }
        if split.overlaps or moved * split.change <= 0:
            text = _("By {dimension}, what stands out is {groups}: {amount}, on {weight} of the base.")
        else:
            text = _("By {dimension}, {groups} accounted for {amount}: {share} of the change, on {weight} of the base.")
            values["share"] = _percent(moved / split.change)
        doubt = [] if split.is_clear else [_("This may be chance.")]
        return Statement(text=sentences([text.format(**values), *doubt]), queries=split.queries)

    def _mix(self, split: Split) -> Statement:
        text = _("By {dimension}, shifts in the groups' weights (mix) gave {mix}, and their own rates gave {rate}.")
        mix, rate = self._signed(split.mix), self._signed(split.change - split.mix)
        return Statement(text=text.format(dimension=self._dimension(split), mix=mix, rate=rate), queries=split.queries)

    def _caveats(self, level: Level) -> Iterator[Statement]:
        if some := [split for split in level.splits if split.overlaps]:
            text = _("{metric} does not add up over {dimensions}, as one can count in several groups.")
            queries = (query for split in some for query in split.queries)
            yield warning(text.format(metric=self._label, dimensions=self._dimensions(some)), queries=queries)
        if level.overlapping:
            text = _("The parts of {metric} do not add up over {dimensions}, so it was not split that way.")
            yield warning(text.format(metric=self._label, dimensions=self._labels(level.overlapping)))
        if some := [split for split in level.splits if split.is_cut]:
            text = _("Of {dimensions}, only the groups that moved most were read.")
            yield warning(text.format(dimensions=self._dimensions(some)))
        if level.unchecked:
            text = _("Not checked, for too many values, a limit or a failed query: {dimensions}.")
            yield warning(text.format(dimensions=self._labels(level.unchecked)))

    def _factor(self, factor: Factor) -> Statement:
        metric = factor.choice.metric
        before, after = (_shown(side, metric.unit) for side in factor.move)
        text = _("{factor} went from {before} to {after}, which gave {amount}.")
        amount = self._signed(factor.effect)
        return Statement(
            text=text.format(factor=metric.label, before=before, after=after, amount=amount), queries=(factor.query,)
        )

    def _group(self, split: Split, part: Part) -> str:
        before, after = (_shown(side, self._unit) for side in part.move)
        return _("{group} ({before} → {after})").format(group=self._name(split, part), before=before, after=after)

    def _name(self, split: Split, part: Part) -> str:
        dimension = self._definitions.dimension[split.dimension]
        is_named = isinstance(part.value, Value) and str(part.value) in map(str, dimension.values)
        return describe_value(part.value, dimension) if is_named else show_value(part.value)

    def _dimension(self, split: Split) -> str:
        return self._labels([split.dimension])

    def _dimensions(self, splits: Sequence[Split]) -> str:
        return self._labels([split.dimension for split in splits])

    def _labels(self, names: Sequence[str]) -> str:
        return listed(self._definitions.dimension[name].label for name in names)

    def _signed(self, amount: Fraction) -> str:
        text = _shown(amount, self._unit)
        if self._unit == "percent":
            text = _("{points} percentage points").format(points=text.removesuffix("%"))
        return f"+{text}" if amount > 0 else text


def _leading(found: Attribution) -> bool:
    return bool(found.whole and found.whole.best and found.whole.best.is_clear)


def _decimal(number: Fraction) -> Decimal:
    """Exact, unless its decimals go on and on."""
    context = EXACT if number == round(number, _MOST_PLACES) else Context(prec=_DIGITS)
    return context.divide(number.numerator, number.denominator)


def _shown(number: Fraction | None, unit: str) -> str:
    return _("no data") if number is None else show_number(_decimal(number), unit, compact=True)


def _percent(share: Fraction) -> str:
    return show_number(_decimal(round(share, 3)), "percent")

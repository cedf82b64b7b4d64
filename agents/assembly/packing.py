"""Packs parts into one text: the most important first, shown in the order of their sections."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import sha256

from agents.assembly.parts import REQUIRED, Aspect, Need, Part, Section
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, refuse

MOST_PARTS = {Section.SCHEMA: 10, Section.LESSONS: 3}
_MOST_NAMED = 8  # omissions that the model is told of by name; the trace has them all
_FENCE = re.compile(r"<(?=\s*/?\s*data\b)", re.IGNORECASE)


class Check(Frozen):
    aspect: Aspect
    covered: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()

    def __str__(self) -> str:
        marked = [*(f"✗ {name}" for name in self.missing), *(f"✓ {name}" for name in self.covered)]
        return f"{self.aspect}: {', '.join(marked) or '–'}"


class Package(Frozen):
    text: str
    version: str  # the same for the same text from the same `versions`
    versions: dict[str, str]  # of what it was made from, such as the release and the snapshot
    tokens: int
    budget: int
    included: tuple[str, ...]
    left_out: tuple[str, ...]
    coverage: tuple[Check, ...]

    @property
    def gaps(self) -> list[Aspect]:
        return [check.aspect for check in self.coverage if check.missing]

    @property
    def readable(self) -> dict[str, str]:
        """For a person who reads the trace."""
        return {
            "made from": ", ".join(f"{name} {version}" for name, version in self.versions.items()),
            "coverage": "\n".join(map(str, self.coverage)),
            "left out": ", ".join(self.left_out) or "–",
            "package": self.text,
        }


def assemble(
    parts: Iterable[Part],
    budget: int,
    count: Callable[[str], int],
    *,
    needs: Iterable[Need] = (),
    versions: Mapping[str, object] | None = None,
) -> Package:
    """A package of at most `budget` tokens, as `count` measures them. If the required parts do not fit, a Refusal."""
    given = list(parts)
    kept = _fitting(given, budget, count)
    # Headings and the list of omissions take room too, so the last word is the whole text's.
    while (tokens := count(text := _written(given, kept))) > budget:
        if not kept or kept[-1].importance >= REQUIRED:
            message = _("The question needs more context than the model can take.")
            raise refuse(Code.TOO_LARGE, message, _("Ask one thing at a time."))
        kept.pop()
    stamps = {name: str(version) for name, version in (versions or {}).items()}
    return Package(
        text=text,
        version=sha256(f"{sorted(stamps.items())}{text}".encode()).hexdigest()[:12],
        versions=stamps,
        tokens=tokens,
        budget=budget,
        included=tuple(part.id for part in given if part in kept),
        left_out=tuple(part.id for part in given if part not in kept),
        coverage=_coverage(kept, list(dict.fromkeys(needs))),
    )


def fenced(text: str) -> str:
    """Nothing inside can end the fence."""
    return f"<data>\n{_FENCE.sub('‹', text)}\n</data>"


def _fitting(parts: Sequence[Part], room: int, count: Callable[[str], int]) -> list[Part]:
    kept: list[Part] = []
    taken: Counter[Section] = Counter()
    for part in sorted(parts, key=lambda part: -part.importance):
        size = count(_shown(part))
        if part.importance >= REQUIRED or (size <= room and taken[part.section] != MOST_PARTS.get(part.section)):
            kept.append(part)
            taken[part.section] += 1
            room -= size
    return kept


def _shown(part: Part) -> str:
    return fenced(part.text) if part.is_data else part.text


def _written(given: Sequence[Part], kept: Sequence[Part]) -> str:
    blocks = []
    for section in Section:
        if texts := [_shown(part) for part in given if part.section is section and part in kept]:
            blocks.append("\n".join([f"## {section.title()}", *texts]))
    if omitted := [part.id for part in given if part not in kept]:
        more = [f"{len(omitted) - _MOST_NAMED} more"] * (len(omitted) > _MOST_NAMED)
        blocks.append("## Left out for want of room\n" + fenced(", ".join([*omitted[:_MOST_NAMED], *more])))
    return "\n\n".join(blocks)


def _coverage(kept: Sequence[Part], needs: Sequence[Need]) -> tuple[Check, ...]:
    met = {need for part in kept for need in part.covers}
    return tuple(
        Check(
            aspect=aspect,
            covered=tuple(name for kind, name in needs if kind is aspect and (kind, name) in met),
            missing=tuple(name for kind, name in needs if kind is aspect and (kind, name) not in met),
        )
        for aspect in Aspect
    )

"""The numbers that Word puts before paragraphs, such as 第三条 or 2.1. They are counted, and are not in the text."""

import re
from xml.etree.ElementTree import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
ROMAN = [("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1)]


def value(element: Element | None, *path: str) -> str:
    """The `w:val` of a descendant, or "" where there is none."""
    found = None if element is None else element.find("/".join(W + step for step in path))
    return "" if found is None else found.get(W + "val", "")


class Numbers:
    def __init__(self, definitions: Element | None) -> None:
        found = [] if definitions is None else list(definitions)
        self.lists = {each.get(W + "numId"): each for each in found if each.tag == W + "num"}
        self.levels = {
            (each.get(W + "abstractNumId"), int(level.get(W + "ilvl", "0"))): level
            for each in found
            for level in each.findall(W + "lvl")
        }
        self.counts: dict[str, dict[int, int]] = {}  # by definition, since the lists that share one count on together
        self.begun: set[str] = set()

    def next(self, list_id: str, depth: int) -> str:
        """The label of the list's next item at this depth."""
        definition = value(self.lists.get(list_id), "abstractNumId")
        if (level := self.levels.get((definition, depth))) is None:
            return ""
        counts = {above: count for above, count in self.counts.get(definition, {}).items() if above <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else int(value(level, "start") or 1)
        restart = value(self.lists[list_id], f"lvlOverride[@{W}ilvl='{depth}']", "startOverride")
        if restart and list_id not in self.begun:
            counts[depth] = int(restart)
        self.begun.add(list_id)
        self.counts[definition] = counts
        if value(level, "numFmt") == "bullet":
            return "-"

        def number(mark: re.Match[str]) -> str:
            own = self.levels.get((definition, int(mark[1]) - 1))
            style = "decimal" if level.find(W + "isLgl") is not None else value(own, "numFmt")
            return _written(counts.get(int(mark[1]) - 1, int(value(own, "start") or 1)), style)

        return re.sub(r"%(\d)", number, value(level, "lvlText"))


def _written(number: int, style: str) -> str:
    if style.startswith(("chinese", "japanese", "taiwanese")):
        from cn2an import an2cn  # slow to import

        return str(an2cn(number))
    if style.endswith("Letter") and 0 < number <= 26:
        text = chr(ord("a") + number - 1)
    elif style.endswith("Roman") and 0 < number < 40:
        text = ""
        for letters, worth in ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    else:
        return str(number)
    return text.upper() if style.startswith("upper") else text

"""Whether a definition speaks of something. It goes by words, so it can only say what the words are."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from metadata.catalog import Catalog
from metadata.lineage.edges import Step
from metrics.definitions import LANGUAGE_MARK
from metrics.drafting.comments import labels, value_names
from metrics.reading.atoms import key_of
from metrics.reading.inquiries import matches, without
from metrics.reading.vocabulary import vocabulary
from metrics.text import normalise

_CLAUSE_END = re.compile(r"[,;。，；()（）\n]|\.(?:\s|$)")
_AND = re.compile(r" and | or |和|及|与|或|、")


@dataclass(frozen=True, slots=True)
class Gist:
    """What a filter is about, in the words of its script and of its columns' comments."""

    left_out: tuple[str, ...]  # the names of the values that it drops
    kept: tuple[str, ...]
    names: tuple[str, ...]  # other ways to speak of it, any one of which will do
    remark: str  # the script's comment, where the filter names what it drops

    def leaves_out(self, topic: str) -> bool:
        return words_of(topic) in map(words_of, filter(None, (*self.left_out, self.remark)))

    def is_denied_by(self, definition: str) -> bool:
        """Whether the definition says that something is counted which this drops."""
        dropped = list(filter(None, (*self.left_out, self.remark)))
        return any(any(verdicts(clause, name)) for clause in clauses(definition) for name in dropped)

    def is_mentioned_in(self, definition: str) -> bool:
        def said(name: str) -> bool:
            return any(is_within(name, clause) for clause in clauses(definition))

        by_values = any(values and all(map(said, values)) for values in (self.left_out, self.kept))
        return by_values or any(map(said, self.names))


def gist_of(step: Step, catalog: Catalog) -> Gist:
    """`kind <> 2`, on a column commented "1=retail, 2=staff", leaves out "staff"."""
    codes: dict[str, str] = {}
    names: list[str] = []
    for table, name in step.columns:
        column = known.column(name) if (known := catalog.table(table)) else None
        comment = column.comment if column else ""
        codes |= value_names(comment)
        own = {*words_of(table), *words_of(known.comment if known else "")}  # "order" says nothing in a table of orders
        for label in (key_of(name), *labels(comment)):
            plain = without("generic", normalise(label))
            names += [plain] if not own.issuperset(words_of(plain)) else []
    left_out, kept, is_negative = _sides(step.sql, codes)
    if len(codes) > 2 or (not codes and (left_out or kept)):
        names = []  # only a flag is mentioned by its own name: "by channel" does not say which channel is dropped
    remark = step.comment if is_negative else ""
    return Gist(tuple(left_out), tuple(kept), tuple(filter(None, (step.comment, *names))), remark)


def clauses(definition: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(LANGUAGE_MARK.sub("", definition)) if clause.strip()]


def words_of(text: str) -> list[str]:
    """Stems, and Chinese characters, without the grammar."""
    known = vocabulary()
    return [
        known.stem(atom)
        for atom in key_of(text).split(" ")
        if atom.isalnum() and "glue" not in known.words.get(atom, ())
    ]


def is_within(phrase: str, text: str) -> bool:
    words = words_of(phrase)
    return bool(words) and f" {' '.join(words)} " in f" {' '.join(words_of(text))} "


def speaks_of(clause: str, topic: str) -> bool:
    """Users, members and customers may well be the same people: near enough to quote, though not to decide."""
    return is_within(topic, clause) or is_within(_as_people(topic), _as_people(clause))


def verdicts(clause: str, topic: str) -> Iterator[bool]:
    """True where the clause says in so many words that just this is counted, and False that it is left out."""
    for kind in ("counts", "omits"):
        for match in matches(kind, normalise(clause)):
            if words_of(topic) in map(words_of, _AND.split(match["what"])):
                yield kind == "counts"


def _as_people(text: str) -> str:
    text = normalise(text)
    for pattern in vocabulary().inquiries["people"]:
        text = pattern.sub(" person ", text)
    return text


def _sides(sql: str, codes: Mapping[str, str]) -> tuple[list[str], list[str], bool]:
    """What a test of one column against values leaves out and keeps, and whether it names what it leaves out."""
    with suppress(SqlglotError):
        test = parse_one(sql).unnest()
        is_negated = isinstance(test, exp.Not)
        test = test.this.unnest() if is_negated else test
        is_negative = is_negated != isinstance(test, exp.NEQ)
        if isinstance(test, exp.EQ | exp.NEQ | exp.In):
            values = [each for each in test.iter_expressions() if isinstance(each, exp.Literal)]
            named = [codes.get(each.name, each.name) for each in values if each.is_string or each.name in codes]
            others = [name for code, name in codes.items() if values and code not in (each.name for each in values)]
            return (named, others, True) if is_negative else (others, named, False)
    return [], [], False

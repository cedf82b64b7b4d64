"""What the fuzz tests share: hostile text, and a loop that reports every kind of fault, not only the first.

ASKDATA_FUZZ=N runs N times as many inputs, from a seed of N, and also fails any input that takes seconds.
"""

import os
import random
import re
import time
import traceback
from functools import cache
from pathlib import Path

import yaml

from metrics.reading.vocabulary import vocabulary

EFFORT = int(os.environ.get("ASKDATA_FUZZ", "1"))
MOST_SECONDS = 2
EDGE_DAYS = ["1900-01-01", "1999-12-31", "2024-02-29", "2026-01-01", "2026-05-13", "2027-01-03", "2999-12-31"]
NUMBERS = [
    *("0", "1", "2", "3", "12", "13", "29", "31", "53", "100", "366", "999", "9999", "1900", "2025", "2099", "0000"),
    *("-1", "0.5", "1.", ".5", "1e309", "1,000", "10%", "0%", "20240229", "20250229", "202513", "9" * 19, "9" * 400),
    *("0." + "0" * 400 + "1", "9" * 400 + ".5", "1/0", "1st", "0th", "3k", "$5", "one", "zero", "twelfth", "half"),
    *(
        "零",
        "〇",
        "一",
        "两",
        "十",
        "廿",
        "半",
        "百",
        "万",
        "亿亿亿",
        "三万五",
        "九千九百九十九",
        "百分之",
        "三成",
        "点五",
    ),
    *("0001-01-01", "9999-12-31", "2026-02-30", *EDGE_DAYS),
]
ODD = [
    *"²½Ⅻ①٣๓𝟗İßǅﬃﷺ㍿𠮷😀\u0301\u200d\u202e\ufeff\u3000\u2028\x85\x1f\x7f\uffff\t\n",
    *"'\"“”()[]{}<>%_\\/-~,，、.。?？:;=+*&|#@$",
    *("{0}", "%s", "--", "''", '""', "<b>"),
]


def fuzz(inputs, generate, check):
    """Check that many inputs from `generate(rng)`. Fails with the shortest input for each kind of fault."""
    rng, faults = random.Random(EFFORT), {}
    for _ in range(inputs * EFFORT):
        given, started = generate(rng), time.process_time()
        try:
            check(given)
            assert EFFORT == 1 or time.process_time() - started < MOST_SECONDS, "it took seconds"
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            report = "".join([f"{given!r}\n", *traceback.format_list(frames[-4:]), repr(error)[:500]])
            kind = (type(error), *((frame.filename, frame.lineno) for frame in frames[-2:]))
            faults[kind] = min(faults.get(kind, report), report, key=len)
    if faults:
        raise AssertionError("\n\n".join(faults.values()))


def raise_logged(caplog):
    """A turn logs its exception and answers politely. Here it is a crash."""
    errors = [record.exc_info[1] for record in caplog.records if record.exc_info and record.levelname == "ERROR"]
    caplog.clear()
    if errors:
        raise errors[0]


@cache
def period_phrases():
    phrases = yaml.safe_load((Path(__file__).parent / "metrics/periods/phrases.yaml").read_text("utf-8"))
    return [text for texts in phrases.values() for text in texts]


def question_words(definitions):
    """Lists to draw from. Each kind of word has its own, so that the rare kinds come up as often as the large ones."""
    by_kind = {}
    for word, kinds in sorted(vocabulary().words.items()):
        for kind in kinds:
            by_kind.setdefault(kind, []).append(re.sub(r"(?<=[^\x00-\xff]) ", "", word))
    calibers = [caliber for metric in definitions.metrics for caliber in metric.calibers]
    named = [*definitions.metrics, *calibers, *definitions.dimensions, *definitions.terms]
    names = [name for each in named for name in each.names]
    values = [name for dimension in definitions.dimensions for names in dimension.values.values() for name in names]
    return [*by_kind.values(), *[names, values or names, period_phrases(), NUMBERS] * 8, ODD, ODD]


def mutated(rng, texts, words):
    """One of the texts after a few edits, which draw on the lists of words and on the other texts."""
    parts = _parts(rng.choice(texts))
    for _ in range(rng.choice([1, 1, 1, 2, 2, 3, 6])):
        at, word = rng.randint(0, len(parts)), f" {rng.choice(rng.choice(words))} "
        match rng.randrange(8):
            case 0 | 1:
                parts.insert(at, rng.choice([word, word.strip()]))
            case 2:
                parts[at : at + 1] = [word]
            case 3:
                del parts[at : at + rng.randint(1, 3)]
            case 4:
                parts += rng.choice([[word], [" ", *_parts(rng.choice(texts))[at:]]])
            case 5 if rng.random() < 0.1:
                parts[at:at] = parts[at : at + rng.randint(1, 6)] * rng.choice([2, 10, 50, 400])
            case _:
                figures = [index for index, part in enumerate(parts) if re.match(r"\d|[一二两三四五六七八九十]", part)]
                if figures:
                    parts[rng.choice(figures)] = rng.choice(NUMBERS)
                else:
                    parts.insert(0, word)
    return "".join(parts)[:2000]


def _parts(text):
    return re.findall(r"[A-Za-z]+|\d+|.", text, re.DOTALL)

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metadata.problems import Code, Refusal
from metrics.definitions import Definitions
from metrics.reading.choices import pick
from metrics.reading.cover import cover
from metrics.reading.lexicon import Lexicon
from metrics.reading.near import NearNames
from metrics.reading.outcomes import Ambiguity, Request, Talk, Unread
from metrics.reading.reader import read
from metrics.reading.vocabulary import vocabulary
from metrics.wording import describe_request

LINES = Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines()
CASES = [tuple(line.split(" => ")) for line in LINES if line and not line.startswith("#")]
ANSWERABLE = [q for q, wanted in CASES if ">>" not in q and not wanted.startswith(("ASK", "UNREAD", "NO", "TALK"))]
PIECES = sorted(
    {*vocabulary().words, "fees", "visits", "利润", "club", "城市", "大连", "yoga", "coast", "3", "10%", "2025"}
)


def outcome_of(turns, context):
    *earlier, question = turns.split(" >> ")
    for turn in earlier:
        context = replace(context, last=read(turn, context).query)
    try:
        return read(question, context)
    except Refusal as refusal:
        return refusal


def in_words(outcome, definitions):
    match outcome:
        case Request(query=query):
            shape = "" if query.shape == "figures" else f"{query.shape}: "
            shape += f"why {outcome.why}: " if outcome.why else ""
            calibers = "".join(f" {{{metric}: {name}}}" for metric, name in query.calibers.items())
            return shape + describe_request(query, definitions) + calibers
        case Ambiguity():
            return "ASK " + " | ".join(option.label for option in outcome.alternatives)
        case Unread():
            return "UNREAD " + ", ".join(outcome.words)
        case Talk():
            return f"TALK {outcome.intent}"
    return f"NO {outcome}"


@pytest.mark.parametrize(("turns", "wanted"), CASES)
def test_question(gym, turns, wanted):
    got = in_words(outcome_of(turns, gym), gym.definitions)
    assert got.startswith(wanted) if wanted.startswith("NO") else got == wanted


@settings(max_examples=600)
@given(st.sampled_from(ANSWERABLE), st.sampled_from(["outdoor", "vip", "refunded", "新客", "夜间", "线上"]), st.data())
def test_an_unknown_word_never_yields_a_request(gym, question, word, data):
    text, spans = cover(question, gym)
    at = data.draw(st.sampled_from([0, *(span.end for span in spans)]))
    outcome = outcome_of(f"{text[:at]} {word} {text[at:]}", gym)
    # It may become the text that a name must contain, and then it is in the request.
    assert not isinstance(outcome, Request) or word in str(outcome.query.filters)


@settings(max_examples=700)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join) | st.text(max_size=60), st.sampled_from(ANSWERABLE))
def test_any_text_has_an_outcome(gym, text, earlier):
    for context in (gym, replace(gym, last=read(earlier, gym).query)):
        with suppress(Refusal):
            assert isinstance(read(text, context), Request | Ambiguity | Unread | Talk)


def test_a_question_past_the_limit_is_refused(gym):
    assert isinstance(read("fees".ljust(2000), gym), Request)
    with pytest.raises(Refusal, match="2,000 characters") as refused:
        read("fees".ljust(2001), gym)
    assert refused.value.problem.code is Code.TOO_LARGE


def test_a_short_value_is_not_found_inside_a_word(gym):
    assert read("Ann fees", gym).query.filters[0].values == ("Ann",)
    assert read("Annex fees", gym).words == ["annex"]


def test_the_end_of_a_name_stands_for_it_only_where_all_values_end_alike(gym):
    alike = replace(gym, lexicon=Lexicon(gym.definitions, {"club": ["东湖馆", "西湖馆"], "shuttle_to": ["东站"]}))
    assert read("各馆收入", alike).query.group_by == ("club",)
    assert read("哪个馆收入最高", alike).query.ranking.limit == 1
    for question, context in (("各馆收入", gym), ("各馆长收入", alike), ("全馆收入", alike), ("各站收入", alike)):
        assert isinstance(read(question, context), Unread)


def test_a_short_chinese_name_of_a_code_in_capitals_is_no_abbreviation(gym):
    coded = gym.definitions.dimension["grade"].model_copy(update={"values": {"U": ("加急",)}})
    others = [each for each in gym.definitions.dimensions if each.name != "grade"]
    definitions = Definitions.model_validate(gym.definitions.model_dump() | {"dimensions": (*others, coded)})
    context = replace(gym, lexicon=Lexicon(definitions, {}))
    assert read("加急的收入", context).query.filters[0].values == ("U",)
    assert isinstance(read("上月收入，麻烦加急", context), Ambiguity)


def test_plurals_that_the_plain_rules_would_spoil():
    plurals = ["movies", "cities", "news", "series", "analysis"]
    assert list(map(vocabulary().singular, plurals)) == ["movie", "city", "news", "series", "analysis"]


def test_a_hidden_value_reads_as_unknown(gym):
    limited = replace(gym, may_see=lambda stored: stored.value != "Old Town")
    assert isinstance(read("Harbour Point fees", limited), Request)
    assert read("Old Town fees", limited).unknown


@pytest.mark.parametrize("reply", ["home city", "the home one", "2", "第二个", "居住"])
def test_a_reply_settles_an_ambiguity(gym, reply):
    doubt = read("Suzhou visits", gym)
    picked = pick(reply, doubt.alternatives, gym)
    settled = read("Suzhou visits", replace(gym, decisions={doubt.topic: picked.decision}))
    assert settled.query.filters[0].dimension == "home_city"


@pytest.mark.parametrize("reply", ["3", "yes", "fees last month"])
def test_other_replies_pick_nothing(gym, reply):
    assert pick(reply, read("Suzhou visits", gym).alternatives, gym) is None


@pytest.mark.parametrize(
    ("question", "offered"),
    [
        ("incmoe by sprot", ["income by sport"]),
        ("Harbor Point fees", ["harbour point fees"]),
        ("客时费", ["课时费"]),
        ("keshifei", ["课时费"]),
        ("outdoor fees", []),
    ],
)
def test_near_misses_are_offered(gym, question, offered):
    assert list(NearNames(gym.lexicon).corrections(read(question, gym)))[:1] == offered

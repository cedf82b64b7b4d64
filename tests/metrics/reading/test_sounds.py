from random import Random

from pypinyin import lazy_pinyin
from pypinyin.constants import PHRASES_DICT, PINYIN_DICT

from metrics.reading.sounds import syllables

SOUNDS = {"重庆": "chong qing", "重量": "zhong liang", "银行": "yin hang", "行人": "xing ren", "A股": "A gu"}


def test_a_character_with_several_sounds_takes_that_of_its_phrase():
    assert {words: " ".join(syllables(words)) for words in SOUNDS} == SOUNDS


def test_the_dictionaries_are_read_as_their_library_reads_them():
    random = Random(1)
    phrases = random.sample(list(PHRASES_DICT), 2000) + sorted(PHRASES_DICT, key=len)[-20:]
    irregular = [phrase for phrase in phrases if lazy_pinyin(phrase) != lazy_pinyin(list(phrase))]
    assert len(irregular) > 100
    characters = map(chr, random.sample(list(PINYIN_DICT), 2000))
    assert [words for words in (*irregular, *characters) if syllables(words) != lazy_pinyin(words)] == []

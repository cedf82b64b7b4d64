from metrics.reading.sounds import syllables

SOUNDS = {"重庆": "chong qing", "重量": "zhong liang", "银行": "yin hang", "行人": "xing ren", "A股": "A gu"}


def test_a_character_with_several_sounds_takes_that_of_its_phrase():
    assert {words: " ".join(syllables(words)) for words in SOUNDS} == SOUNDS

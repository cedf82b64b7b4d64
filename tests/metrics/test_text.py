import pytest

from metrics.text import normalise


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  Net\tSALES \n", "net sales"),
        ("２０２５年　ＧＭＶ（元）", "2025年 gmv(元)"),
        ("上個月華東區銷售額", "上个月华东区销售额"),
        ("Xi’an “east” 3–5", 'xi\'an "east" 3-5'),
        ("销\u200b量", "销量"),
        ("𠮷野家 México", "𠮷野家 méxico"),
        ("銷\ud800\x00量", "销\ud800\x00量"),
    ],
    ids=ascii,
)
def test_normalise(text, expected):
    assert normalise(text) == expected

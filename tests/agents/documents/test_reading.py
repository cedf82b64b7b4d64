import random
import zipfile
from io import BytesIO

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls

from agents.documents.chunking import PASSAGE_SIZE, chunked
from agents.documents.reading.files import read_file
from askdata.demo.dictionary import FOLDER
from metadata.problems import Refusal
from tests.agents.documents.samples import LOCK, paragraph, pdf, run, saved, word


def passages(name, data):
    content = read_file(name, data.encode() if isinstance(data, str) else data)
    return [(chunk.heading, chunk.text) for chunk in chunked(content.blocks)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "# T\n## A\none\n### B\ntwo\n## C\nthree", [("A", "one"), ("A › B", "two"), ("C", "three")]),
        ("a.md", "# A\none\n# B\n# C\ntwo", [("A", "one"), ("", "B"), ("C", "two")]),
        ("a.md", "Within 30\ndays.  \nNo more，\n为止", [("", "Within 30 days.\nNo more，为止")]),
        ("a.md", "前言\n第一章 总则\n七日内\n退款。", [("", "前言"), ("第一章 总则", "七日内 退款。")]),
        ("a.md", "```\n# no heading\n```", [("", "# no heading")]),
        ("a.md", "3. **one**\n   - a\n4. two", [("", "3. one\n  - a\n4. two")]),
        ("a.md", "Up to ~~5~~3 <!-- ask --><b>days</b> for <order id>", [("", "Up to 3 days for <order id>")]),
        ("a.md", "Up to 500<sup>1</sup> by the 2<sup>nd</sup>", [("", "Up to 500¹ by the 2nd")]),
        ("a.md", "Up to <del>5</del>3 days", [("", "Up to 3 days")]),
        ("a.md", "| a | b |\n|-|-|\n| 1<br>2 | |", [("", "a | b\n1 2 |")]),
        ("a.md", "<table><tr><td>a</td><td>b</td></tr></table>", [("", "a | b")]),
        (
            "a.txt",
            "第一章 总则\n　　第一条　七日内可以退款。\n第二条 例外\n一、定制商品\n不退。\n第一条规定的除外。",
            [
                ("第一章 总则 › 第一条", "七日内可以退款。"),
                ("第一章 总则 › 第二条 例外", "一、定制商品\n不退。\n第一条规定的除外。"),
            ],
        ),
        (
            "a.txt",
            "一、范围\n（一）员工\n全部。\n二、时限\n七天。",
            [("一、范围 › （一）员工", "全部。"), ("二、时限", "七天。")],
        ),
        ("a.txt", "不退：\n一、定制\n二、鲜活", [("", "不退：\n一、定制\n二、鲜活")]),
        (
            "a.txt",
            "一、范围\n全部。\n二、时限\n三、附则\n无。",
            [("一、范围", "全部。"), ("", "二、时限"), ("三、附则", "无。")],
        ),
        ("a.txt", "1. Scope\n\nAll.\n\n1.1 Staff\nToo.", [("1. Scope", "All."), ("1. Scope › 1.1 Staff", "Too.")]),
        ("a.txt", "Bring:\n1. Receipt\n2. Box\nThanks.", [("", "Bring:\n1. Receipt\n2. Box\nThanks.")]),
        (
            "a.txt",
            "Article 5 says no.\nArticle 6 Leave\nTen.",
            [("", "Article 5 says no."), ("Article 6 Leave", "Ten.")],
        ),
        ("a.txt", "Section 2.1 applies here.", [("", "Section 2.1 applies here.")]),
    ],
)
def test_text_is_cut_by_its_structure(name, text, expected):
    assert passages(name, text) == expected


@pytest.mark.parametrize(
    ("text", "title"),
    [("# T\nx", "T"), ("# A\nx\n# B\ny", "rules"), ("x", "rules"), ("---\ntitle: 'F'\nby: me\n---\nx", "F")],
)
def test_the_title(text, title):
    assert read_file("hr/rules.MD", text.encode()).title == title


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_editor_gives_the_same_passages(encoding, end):
    text = "# 退款\n## 时限\n签收后七天内可以退货。\n".replace("\n", end)
    assert passages("a.md", text.encode(encoding)) == [("时限", "签收后七天内可以退货。")]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_few_chinese_words_in_english_are_not_taken_for_western_letters(encoding):
    text = (FOLDER / "documents/all_staff/refund-policy.md").read_text("utf-8").replace("Fashion", "棵寥亨抚", 1)
    assert passages("a.md", text.encode(encoding))[-1][0] == "棵寥亨抚"


def test_each_part_of_a_long_table_has_the_header():
    rows = [f"city {number} | {number}" for number in range(300)]
    parts = [text.split("\n") for _heading, text in passages("a.md", "City | Limit\n--|--\n" + "\n".join(rows))]
    assert len(parts) > 2 and {part[0] for part in parts} == {"City | Limit"}
    assert [row for part in parts for row in part[1:]] == rows


@pytest.mark.parametrize("sentence", ["It is 3.5 days, e.g. in May. ", "他说：“七天内，可以退。”"])
def test_a_long_section_is_cut_between_sentences(sentence):
    texts = [text for _heading, text in passages("a.txt", sentence * 200)]
    assert len(texts) > 2 and all(not (text + " ").replace(sentence, "").strip() for text in texts)


@pytest.mark.parametrize("seed", range(20))
def test_cutting_loses_nothing_and_keeps_to_the_size(seed):
    chance = random.Random(seed)
    pieces = ["word ", "退款", "。", ". ", "\n", "\n\n", "，", "😀", "x" * 2000, "字" * 700]
    text = "a" + "".join(chance.choices(pieces, [50, 50, *(chance.random() for _piece in pieces[2:])], k=1500))
    texts = [part for _heading, part in passages("a.txt", text)]
    assert max(len(part.encode()) for part in texts) <= PASSAGE_SIZE
    assert "".join("".join(texts).split()) == "".join(text.split())


def test_word_reads_as_if_tracked_changes_were_accepted():
    changed = f"{run('Within ')}<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>{run('14')}</w:ins>"
    unseen = run(" secret", "<w:vanish/>") + run(" old", "<w:strike/>") + run(" days.", '<w:strike w:val="0"/>')
    moved = paragraph(f"<w:moveFrom>{run('Here.')}</w:moveFrom><w:moveTo>{run('There.')}</w:moveTo>")
    control = f"<w:sdt><w:sdtContent>{paragraph('Signed.')}</w:sdtContent></w:sdt>"
    row = f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Gone.')}</w:tc></w:tr></w:tbl>"
    data = word(paragraph(changed + unseen) + moved + control + row)
    assert passages("a.docx", data) == [("", "Within 14 days.\n\nThere.\n\nSigned.")]


def test_a_raised_digit_in_a_pdf_does_not_join_the_number_before_it():
    data = pdf(["In 2025, up to 500) Tj /F 7 Tf 2 Ts (1) Tj /F 10 Tf 0 Ts ( a day."])  # smaller, and raised
    assert passages("a.pdf", data) == [("", "In 2025, up to 500¹ a day.")]


def test_a_raised_digit_in_word_does_not_join_the_number_before_it():
    raised, level = (f'<w:vertAlign w:val="{place}"/>' for place in ("superscript", "baseline"))
    data = word(paragraph(run("Up to 50") + run("0", level) + run("1", raised)))
    assert passages("a.docx", data) == [("", "Up to 500¹")]


def test_word_headings_lists_notes_and_merged_cells():
    document = docx.Document()
    document.add_heading("Travel", 0)
    document.add_heading("Hotels", 1)
    item = document.add_paragraph("Book early", "List Number")
    item.add_run().element.append(docx.oxml.parse_xml(f'<w:footnoteReference {nsdecls("w")} w:id="2"/>'))
    notes = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="2">{paragraph("A week.")}</w:footnote></w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    table = document.add_table(4, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Limits"
    table.cell(2, 1).merge(table.cell(3, 1)).text = "500"
    for place, text in {(1, 0): "City", (1, 1): "Limit", (2, 0): "Beijing", (3, 0): "Shanghai"}.items():
        table.cell(*place).text = text
    assert read_file("a.docx", saved(document)).title == "Travel"
    expected = "1. Book early [A week.]\n\nLimits\n\nCity | Limit\nBeijing | 500\nShanghai | 500"
    assert passages("a.DOCX", saved(document)) == [("Hotels", expected)]


def test_words_automatic_numbers_are_counted():
    def level(depth, style, text):
        return f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'

    levels = level(0, "chineseCounting", "第%1条") + level(1, "lowerRoman", "(%2)")
    numbering = f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
    items = [(0, "范围"), (1, "甲"), (1, "乙"), (0, "时限"), (1, "丙")]
    body = "".join(paragraph(t, f'<w:numPr><w:ilvl w:val="{d}"/><w:numId w:val="90"/></w:numPr>') for d, t in items)
    assert passages("a.docx", word(body, numbering)) == [
        ("第一条 范围", "(i) 甲\n\n(ii) 乙"),
        ("第二条 时限", "(i) 丙"),
    ]


def test_a_pdf_has_pages_headings_and_whole_paragraphs():
    wide = "A customer may return any goods within seven days of delivery, provided that"
    head = ("Internal", 8, 20)
    first = [("Returns", 20), ("Limits", 14), wide, "they are unused.", "Food is not.", head]
    content = read_file("a.pdf", pdf(first, [("2", 8, 20)], ["Ask us.", ("Fees", 14), "None.", head], []))
    assert (content.title, content.pages_without_text) == ("Returns", (2, 4))
    assert [(chunk.heading, chunk.page, chunk.text) for chunk in chunked(content.blocks)] == [
        ("Limits", 1, f"{wide} they are unused.\n\nFood is not.\n\nInternal"),
        ("Limits", 3, "Ask us."),
        ("Fees", 3, "None."),
    ]


def zipped(name, text):
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return file.getvalue()


BAD = {
    "scan.pdf": (pdf([], []), "scanned"),
    "locked.pdf": (pdf(["Text"], trailer=LOCK), "encrypted"),
    "cut.pdf": (pdf(["Text"])[:60], "damaged"),
    "empty.pdf": (b"", "no text"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "renamed.docx": (b"\xd0\xcf\x11\xe0 and so on", "old Word"),
    "text.docx": (b"Plain words", "damaged"),
    "archive.docx": (zipped("a.txt", "x"), "damaged"),
    "broken.docx": (zipped("[Content_Types].xml", "<Types"), "damaged"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "Save it as .docx"),
    "deep.md": (b"*a " * 1000 + b"b" + b" a*" * 1000, "nested"),
    "blank.md": (b" \n<!-- to do -->\n", "no text"),
    "picture.txt": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not text"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name):
    with pytest.raises(Refusal, match=BAD[name][1]):
        read_file(name, BAD[name][0])


@pytest.mark.parametrize(
    ("limit", "name", "cause"),
    [
        ("files.MAX_BYTES", "a.txt", "at most"),
        ("limits.MAX_CHARACTERS", "a.txt", "longer than"),
        ("limits.MAX_CHARACTERS", "a.pdf", "longer than"),
        ("limits.MAX_CHARACTERS", "a.docx", "longer than"),
        ("pdf.MAX_PAGES", "a.pdf", "pages"),
        ("word.MAX_UNPACKED_MEGABYTES", "a.docx", "Unpacked"),
    ],
)
def test_limits(monkeypatch, limit, name, cause):
    data = {"a.txt": lambda: b"Text", "a.pdf": lambda: pdf(["Text"]), "a.docx": lambda: word(paragraph("Text"))}[name]()
    assert passages(name, data) == [("", "Text")]
    monkeypatch.setattr(f"agents.documents.reading.{limit}", 0)
    with pytest.raises(Refusal, match=cause):
        read_file(name, data)

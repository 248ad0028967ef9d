import pytest
from article_kit import found, one_page, organize, prose, texts

from afpdf.model.article import ListBlock, Paragraph

CHINESE = "果园里的梨树每年秋天结果工人沿着石墙把木箱搬到门口然后在下霜以前修剪每一行树木并且记录产量"


def test_chinese_lines_join_with_no_space_and_justified_ideographs_gain_none():
    document, page = one_page()
    for column, char in enumerate(CHINESE[:18]):
        page.unicode_text(72 + column * 190 / 17, 100, char)
    page.unicode_text(72, 116, CHINESE[18:38])
    page.unicode_text(72, 132, CHINESE[38:] + "。")
    assert texts(organize(document), Paragraph) == [CHINESE + "。"]


def test_chinese_provisions_keep_their_labels_and_their_items():
    document, page = one_page()
    rows = [
        "第一条 果园应当登记下列事项：",
        "（一）树木的数量；",
        "（二）每年的产量。",
        "第二条 " + CHINESE[:20] + "。",
    ]
    for row, text in enumerate(rows):
        page.unicode_text(92, 100 + 16 * row, text)
    first, second = organize(document).sections()
    assert (first.label, second.label, second.text) == ("第一条", "第二条", rows[3])
    assert [item.marker for item in first.blocks[1].items] == ["（一）", "（二）"]


def test_korean_keeps_its_spaces():
    document, page = one_page()
    lines = ["과수원의 배나무는 가을마다 열매를 맺고 일꾼들은", "돌담을 따라 상자를 옮긴다."]
    for row, line in enumerate(lines):
        page.unicode_text(72, 100 + 16 * row, line)
    assert texts(organize(document), Paragraph) == [" ".join(lines)]


def test_ideographs_set_one_below_the_other_read_downwards():
    document, page = one_page()
    for place, char in enumerate(CHINESE + "。"):
        page.unicode_text(400 - 16 * (place // 20), 100 + 10 * (place % 20), char)
    assert texts(organize(document), Paragraph) == [CHINESE + "。"]


def test_vertical_lines_read_downwards_from_the_right():
    document, page = one_page()
    for column, start in enumerate((0, 20, 40)):
        page.unicode_text(400 - 16 * column, 100, (CHINESE + "。")[start : start + 20], angle=90)
    assert texts(organize(document), Paragraph) == [CHINESE + "。"]


@pytest.mark.parametrize(
    "printed, logical",
    [
        ("םלוע םולש", "שלום עולם"),
        ("םיצע 125 ונעטנ ןגב", "בגן נטענו 125 עצים"),
        ("ונלש ןגב Red Pear ןזה לדג", "גדל הזן Red Pear בגן שלנו"),
        ("ונלש (ןשיה) ןגה", "הגן (הישן) שלנו"),
        ("ونلش )ةميدقلا( ةقيدحلا", "الحديقة (القديمة) شلنو"),
    ],
)
def test_right_to_left_lines_come_out_in_logical_order(printed, logical):
    document, page = one_page()
    page.unicode_text(300, 100, printed)
    (block,) = organize(document).blocks
    assert (block.text, block.rtl) == (logical, True)


def test_a_hebrew_phrase_in_a_latin_line_is_in_logical_order():
    document, page = one_page()
    page.unicode_text(72, 100, "The sign reads םלוע םולש in red paint.")
    (block,) = organize(document).blocks
    assert (block.text, block.rtl) == ("The sign reads שלום עולם in red paint.", False)


def test_right_to_left_columns_and_lists_start_on_the_right():
    document, page = one_page()
    words = ["אגס", "תפוח", "חבוש", "שזיף"]
    for number, (right, y) in enumerate(((280, 100), (280, 116), (540, 100), (540, 116))):
        place = (number + 2) % 4
        printed = f"{words[place]} גדל בגן הישן ליד הקיר."[::-1] + f" .{place + 1}"
        page.unicode_text(right - 5 * len(printed), y, printed)
    items = [item for block in found(organize(document), ListBlock) for item in block.items]
    assert [(item.marker, item.text.split()[0]) for item in items] == [(f"{n}.", w) for n, w in enumerate(words, 1)]


@pytest.mark.parametrize("text", ["किसान बगीचे में", "𝒜 and 𠀋", "a\u0331b"])
def test_clusters_marks_and_astral_characters_survive(text):
    document, page = one_page()
    page.unicode_text(72, 100, text)
    assert texts(organize(document), Paragraph) == [text]


def test_hidden_text_stays_beside_the_body_and_a_double_print_reads_once_as_bold():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1))
    page.text(72, y + 20, "Unseen words", mode=3)
    for x in (72, 72.4):
        page.text(x, y + 50, "Struck twice over.")
    article = organize(document)
    assert [block.text for block in article.blocks] == [prose(1), "Struck twice over."]
    assert all(run.bold for run in article.blocks[1].runs)
    assert ("invisible", "Unseen words") in [(block.reason, block.text) for block in article.hidden]
    assert "Unseen words" in organize(document, remove_hidden=False).text()

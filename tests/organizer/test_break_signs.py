"""Each scene turns on one sign of a paragraph break: it is read rightly with the sign, and wrongly without."""

import pytest
from article_kit import BOLD, ITALIC, organize, prose, set_lines, split_paragraph
from pdfs import Document, width_of
from PIL import Image

from afpdf.model.article import walk
from afpdf.organizer.paragraphs.signs import BreakSign, ListingSign

FULL = split_paragraph(prose(7, 200), 468, 9)[0]  # lines that fill the measure, in mid-sentence
LOWER = FULL[1:]
PICTURE = Image.new("RGB", (60, 40), "olive")
SMALL_PRINT = ("Counted in late autumn.", {"size": 7, "gap": 12})
MONO = {"font": "Courier"}


def full(text, **look):
    """A line that reaches the right margin."""
    return text, {"width": 468, **look}


def ranged_right(text, **look):
    return text, {"indent": 468 - width_of(text), **look}


def put(page, y, lines):
    """Set lines, each a text or (text, look). `gap` lowers a line, `label` opens it in bold, `tag` owns it.

    A label before a `tab` is plain. None turns the page.
    """
    owners = {}
    for line in lines:
        if line is None:
            page, y = page.document.page(), 100
            continue
        if line is PICTURE:
            page.image((150, y, 450, y + 100), PICTURE)
            y += 120
            continue
        text, look = (line, {}) if isinstance(line, str) else (line[0], dict(line[1]))
        y += look.pop("gap", 0)
        if label := look.pop("label", None):
            look["indent"] = page.text(72, y, label, font="Helvetica" if "tab" in look else BOLD) - 69
            look["indent"] += look.pop("tab", 0)
        if (tag := look.pop("tag", None)) is None:
            y = set_lines(page, 72, y, [text], **look)
            continue
        if tag not in owners:
            with page.document.element("P") as owners[tag]:
                pass
        page.document.open_elements.append(owners[tag])
        with page.content():
            y = set_lines(page, 72, y, [text], **look)
        page.document.open_elements.pop()


def blocks_of(lines):
    document = Document()
    page = document.page()
    y = page.paragraph(72, 100, prose(1, 160), justify=True)
    put(page, y + 24, lines)
    return [block for block in walk(organize(document).blocks) if hasattr(block, "text")]


def opens(lines, words):
    return any(block.text.startswith(words) for block in blocks_of(lines))


START = [full(FULL[0]), full(LOWER[0])]
RAGGED = [FULL[0], LOWER[0]]
END = "gate."
TITLE = {"size": 14, "font": BOLD, "leading": 16}
LARGE_HEAD = ("2 Reading", {"size": 13, "font": BOLD, "gap": 20, "leading": 18})
SHORT = "the pickers carry their crates along the old wall to the"
CUT, CLOSED = full(LOWER[1]), full(LOWER[1][:-1] + ".")  # a full line in mid-sentence, and one that ends a sentence
NEW, REST = "Then " + LOWER[2][5:].strip(), LOWER[2]  # a line that could open a sentence, and one that could not


def short_by(points, text):
    """A line that ends so far before the margin."""
    return text, {"width": 468 - points}


def inset(text, points=12, **look):
    return text, {"width": 468, "indent": points, **look}


def breaks(*lines, at="Then"):
    return lines, at, True


def goes_on(*lines, at="Then"):
    return lines, at, False


# For each sign: the lines, some words, and whether a block opens with those.
SCENES = {
    "PRIOR": goes_on(*START, CLOSED, full(SHORT, label="Storage"), END, at="Storage"),
    "SENTENCE_ENDS": breaks(*START, CLOSED, full(NEW, gap=3), END),
    "SENTENCE_GOES_ON": goes_on(*START, short_by(12, LOWER[1][:-4]), full(NEW), END),
    "BROKEN_WORD": goes_on(*START, "the old trees are differ-", "ent from these.", at="ent from"),
    "LOWER_CASE_START": goes_on(*START, short_by(28, LOWER[1][:-8] + "1"), full("a " + REST[2:]), END, at="a "),
    "COMMA_OR_DASH": goes_on(*START, short_by(10, LOWER[1][:-4] + ","), full("I " + REST[2:]), END, at="I "),
    "TYPED_RULE": breaks(*START, CUT, "_" * 30, at="___"),
    "FIRST_SUBPART": ([None, ("IV", {"indent": 229, "gap": 200}), ("A", {"indent": 231}), None, NEW], "IV A", False),
    "ROOM_IN_JUSTIFIED_TEXT": breaks(*START, CUT, END, full(NEW), END),
    "ROOM_IN_RAGGED_TEXT": breaks(*RAGGED, END, NEW, END),
    "JUSTIFIED_LINE_IS_SHORT": breaks(*START, short_by(12, LOWER[1][:-4] + "."), full(NEW), full(REST), END),
    "JUSTIFIED_LINE_IS_FULL": goes_on(*START, CLOSED, full(SHORT, label="Storage"), END, at="Storage"),
    "SHORT_LINES_RANGED_RIGHT": breaks(*START, END, *map(ranged_right, ("Ann Pomeroy", "Ida Pomfrets.")), at="Ida"),
    "MOST_ROOM_IN_TITLE": goes_on(("The care of old pear trees", TITLE), ("In Walled Gardens", TITLE), at="In "),
    "MOST_ROOM_BEFORE_SUBTITLE": goes_on(("The care of pear trees:", TITLE), ("A Short Guide", TITLE), at="A Short"),
    "MOST_ROOM_IN_SENTENCE": goes_on(*START, SHORT, None, full(NEW), END),
    "LINE_BY_LINE": breaks(*START, END, None, ("Ann Lee", {"gap": 200}), "Bo Lees", at="Bo"),
    "RIGHT_TAB": breaks(*START, END, ("Picker, 2019", {"width": 468, "gap": 12}), NEW),
    "TABBED_TERM": breaks(*START, CUT, ("Crates", {"label": "Annex 2:", "tab": 30}), at="Annex"),
    "SPACE_ABOVE": breaks(*START, CLOSED, full(NEW, gap=8), END),
    "PAST_A_FLOAT": breaks(*START, CLOSED, PICTURE, full(NEW), END),
    "SENTENCE_ENDS_RAGGED_COLUMN": breaks(*RAGGED, LOWER[1] + ".", None, NEW, END),
    "UNDER_HEADING": breaks(*START, LARGE_HEAD, full(REST), END, at=REST),
    "AFTER_HEADING_OR_LABEL": breaks(full(FULL[0].upper()[:66]), None, full(NEW), END),
    "PAST_OTHER_TEXT": breaks(*RAGGED, LOWER[1] + ":", SMALL_PRINT, None, NEW, END),
    "CREDIT_AFTER_CAPTION": breaks(
        ("Figure 1. Pears by row.", {"size": 8, "leading": 10}), ("Source: our own count", {"size": 8}), at="Source"
    ),
    "INDENT_CHANGES": breaks(*START, CLOSED, inset(NEW[:-6]), inset(REST[:-6]), inset(LOWER[3][:-6])),
    "INDENT_CHANGES_FOR_ONE_LINE": breaks(*START, CLOSED, inset(NEW[:-6]), full(REST), END),
    "HANGS_OUT_AGAIN": breaks(full(FULL[0]), inset(LOWER[0][:-6]), full(REST), inset(LOWER[3][:-6]), at=REST[:20]),
    "LACKS_INDENT": goes_on(
        inset(FULL[0][:-6]), full(LOWER[0]), short_by(12, LOWER[1][:-4] + "."), full(NEW), full(REST), END
    ),
    "INDENT_DIFFERS_ACROSS_COLUMNS": breaks(
        *RAGGED, LOWER[1] + ":", None, *[(text[:-6], {"indent": 12}) for text in (NEW, REST)], (FULL[0], {"gap": 12})
    ),
    "SECOND_INDENTED_LINE": breaks(inset(FULL[0][:-6] + "."), inset(NEW[:-6]), full(REST), full(LOWER[3]), END),
    "SECOND_LINE_SHIFTS": goes_on(inset(FULL[0][:-6] + "."), full(NEW, gap=3), full(REST), END),
    "HANGS_WITHIN_ITEM": goes_on(
        full("• " + FULL[0][:-4]), inset(LOWER[0][:-6]), inset(LOWER[1][:-6] + "."), inset(NEW[:-6], gap=3)
    ),
    "FLOWS_AROUND_SOMETHING": breaks(
        inset(FULL[0][:70], 150), inset(REST[:70] + ".", 150), full(SHORT, label="Storage"), at="Storage"
    ),
    "OTHER_SIZE_OR_CAPITALS": breaks(*START, CLOSED, (NEW, {"size": 8})),
    "WEIGHT_CHANGES_AFTER_HEAD": breaks((FULL[0][:-9], {"font": BOLD}), NEW, END),
    "FACE_CHANGES_AFTER_HEAD": breaks((FULL[0] + ".", {"color": (0, 0, 1)}), NEW, END),
    "OPENS_WITH_LABEL": breaks(*RAGGED, LOWER[1] + ".", (SHORT, {"label": "Aims:"}), at="Aims"),
    "OPENS_IN_BOLD": breaks(*RAGGED, LOWER[1] + ".", (SHORT, {"label": "Storage"}), at="Storage"),
    "BULLET": breaks(*START, CUT, "• Pears", at="Pears"),
    "DASH_AFTER_SENTENCE": breaks(*START, full(LOWER[1] + ":"), "- Pears", "- Plums", at="Pears"),
    "DASH_UNDER_BULLET": breaks(full("• " + FULL[0][:-4]), ("– Pears", {"indent": 12}), at="Pears"),
    "NEXT_NUMBER_IN_LIST": breaks(full("1. " + FULL[0][:-4]), "2. Pears", at="Pears"),
    "NUMBER_AFTER_SENTENCE": breaks(*RAGGED, LOWER[1] + ":", "1. Pears", "2. Plums", at="Pears"),
    "NUMBER_IN_MID_SENTENCE": breaks(*START, short_by(8, LOWER[1][:-4]), "1. Pears", "2. Plums", at="Pears"),
    "LEGAL_LABEL": breaks(*START, CLOSED, full("Article 2. " + NEW[:-11]), END, at="Article"),
    "SAME_TAG": goes_on(full(FULL[0], tag=1), ("the end.", {"tag": 1, "gap": 12, "indent": 12}), at="the end"),
    "OTHER_TAG": breaks(full(FULL[0] + ".", tag=1), full(NEW, tag=2)),
    "CERTAIN_BREAK": breaks(full(FULL[0], tag=1), full(REST, tag=1), (END, {"tag": 1}), (NEW, {"tag": 1})),
    "CERTAIN_WRAP": goes_on(full(FULL[0], tag=1), full(REST, tag=2), at=REST),
    "CERTAIN_WRAP_ACROSS_COLUMNS": goes_on(
        full(FULL[0], tag=1), full(LOWER[0], tag=1), None, full(REST, tag=2), at=REST
    ),
}
# A limit is taken away by moving it out of reach.
OUT_OF_REACH = {"MOST_": 99, "CERTAIN_BREAK": 99, "CERTAIN_WRAP": -99}


@pytest.mark.parametrize("sign", [name for name in vars(BreakSign) if name.isupper()])
def test_a_scene_is_misread_without_its_sign(sign, monkeypatch):
    lines, words, expected = SCENES[sign]
    assert opens(lines, words) == expected
    absent = next((value for start, value in OUT_OF_REACH.items() if sign.startswith(start)), 0)
    monkeypatch.setattr(BreakSign, sign, (0, 0, 0) if isinstance(getattr(BreakSign, sign), tuple) else absent)
    assert opens(lines, words) != expected


ITEM = "• " + SHORT + " orchard"
CLAIM = inset("2. " + FULL[0][:-9] + ":")
LOGO = ("Pomona Press", {"size": 12, "gap": 300})


@pytest.mark.parametrize(
    "lines, words, expected",
    [
        # A line that was ended early, in mid-sentence or not.
        goes_on(*START, SHORT + " orchard", "gate today.", at="gate today"),
        breaks(*START, END, SHORT + " orchard", "gate today.", at="gate today"),
        breaks(*START, SHORT + " orchard,", "gate today.", at="gate today"),
        goes_on(SHORT, "Vale of Evesham.", at="Vale"),
        breaks(SHORT + " orchard", "Vale of Evesham.", at="Vale"),
        goes_on(ITEM, ("(See the plan)", {"indent": 7}), at="(See"),
        breaks(ITEM, "(See the plan)", at="(See"),
        # A full stop at the end of a page, in text that indents its paragraphs or does not.
        goes_on((FULL[0][:-5], {"indent": 12}), LOWER[0], LOWER[1] + ".", None, NEW, END),
        goes_on(*START, CLOSED, SMALL_PRINT, LOGO, None, full(NEW), END, inset(FULL[0][:-6]), full(REST), END),
        goes_on(*START, CLOSED, SMALL_PRINT, LOGO, None, full(NEW), END, full(FULL[0]), full(REST), END),
        breaks(*RAGGED, LOWER[1] + ".", SMALL_PRINT, LOGO, None, NEW, END),
        # The first of the hanging parts of a claim.
        breaks(CLAIM, inset(REST[:-6]), inset(LOWER[3][:-9], 24), at=REST[:20]),
        goes_on(CLAIM, inset(REST[:-6]), inset(LOWER[3][:-9]), at=REST[:20]),
        # A blank for the answer to a numbered question, and one within a sentence.
        breaks(*START, CUT, "____ 2. Pears keep well.", at="____"),
        goes_on(*START, CUT, "____ pears keep well.", at="____"),
        # Justified lines beside a picture are not ranged right.
        goes_on(*START, *[inset(text[:45].strip(), 250) for text in (REST, LOWER[3], NEW)], END),
        # A colon without a tab makes no term.
        goes_on(*START, CUT, ("Crates", {"label": "Annex 2:", "tab": 0}), at="Annex"),
    ],
)
def test_a_convention_and_its_near_miss(lines, words, expected):
    assert opens(lines, words) == expected


@pytest.mark.parametrize(
    "lines, kinds, sign",
    [
        (["http_client = connect()"], ["Code"], "MONOSPACE"),
        (["fetch --all \\", "https://example.org/pears", "echo done"], ["Code"], "BESIDE_CODE"),
        (["https://example.org/pears"], ["Paragraph"], "WEB_ADDRESS"),
    ],
)
def test_an_address_is_code_only_beside_code(lines, kinds, sign, monkeypatch):
    def found():
        return [type(block).__name__ for block in blocks_of([(line, MONO) for line in lines])[1:]]

    assert found() == kinds
    monkeypatch.setattr(ListingSign, sign, 0)
    assert found() != kinds


def test_a_short_line_at_a_page_end_closes_its_paragraph_before_another_short_line():
    assert opens([*START, SHORT, None, "Bramley apples", full(FULL[0], gap=12), "gate."], "Bramley")


def test_a_paragraph_that_opens_in_lower_case_stays_under_its_heading():
    lines = [*START, END, LARGE_HEAD, full(REST), END]
    assert [block.text[:9] for block in blocks_of(lines)[1:]] == [FULL[0][:9], "2 Reading", REST[:9]]


def test_a_run_in_heading_opens_a_paragraph_after_a_full_line_at_the_end_of_a_page():
    assert opens([*START, CLOSED, None, (NEW[:-12], {"label": "Storage."}), full(REST), END], "Storage")


@pytest.mark.parametrize(("between", "expected"), [([], False), ([LARGE_HEAD], True)])
def test_a_sentence_goes_on_past_the_scraps_of_a_float_but_not_under_a_heading(between, expected):
    scraps = [
        (f"Row {name}", {"size": 7, "indent": 40 * (at % 9), "leading": 13})
        for at, name in enumerate(prose(3, 42).split())
    ]
    assert (
        opens([*START, CUT, None, *scraps, *between, full(NEW, gap=12 * (not between)), full(REST), END], "Then")
        == expected
    )


def test_the_italic_title_under_a_bare_label_belongs_to_the_caption_and_to_no_paragraph():
    caption = [("Figure 1", {"font": BOLD}), ("Pears by row and year", {"font": ITALIC, "gap": 12})]
    assert opens([*START, CUT, None, *caption, PICTURE, full(REST), END], "Figure 1 Pears by row and year")


def test_a_last_line_that_is_mostly_in_another_family_ends_its_paragraph_on_the_next_page():
    document = Document()
    put(document.page(), 100, [*START, CUT])
    page = document.page()
    page.text(page.text(72, 100, "near") + 3, 100, "Pyrus communis sativa.", font="Times-Italic")
    assert len(organize(document).blocks) == 1


def test_a_bold_reference_to_a_table_at_the_start_of_a_line_is_no_caption():
    assert not opens([*START, CUT, full(NEW, label="Table 2."), END], "Table 2.")


def test_a_sentence_that_counts_its_parts_is_no_list():
    lines = [full(LOWER[1][:-1] + ":", indent=12), full("1) early pears and 2) " + SHORT), END]
    assert len(blocks_of(lines)) == 2


def test_a_line_that_ends_in_an_article_goes_on():
    assert not opens([*RAGGED, (SHORT + " far end of the field and then on to the", {}), NEW, END], "Then")


def test_an_aside_goes_on_from_a_line_that_was_shrunk_to_fit():
    assert not opens(
        [(f"{FULL[0]} near our gate", {"size": 8.9, "width": 468}), f"(other than {REST[12:]})", END], "(other"
    )


def test_the_text_after_a_list_is_no_part_of_a_full_item_that_ends_the_page():
    assert opens([inset(f"• {FULL[0][:-10]}.", 24), None, full(NEW), full(REST), END], "Then")


def test_centred_lines_in_one_tag_are_one_block():
    names = ["Orchard Trust Station", "North Field Office", "Pear Lane", "Appleby"]
    lines = [(name, {"indent": 234 - width_of(name) / 2, "tag": 1}) for name in names]
    assert opens(lines, " ".join(names))


def test_a_sentence_goes_on_past_the_key_under_a_table():
    document = Document()
    put(document.page(), 100, [*START, CUT])
    page = document.page()
    page.grid((72, 200, 330, 460), (100, 116, 132, 148))
    for cell in range(9):
        page.text(76 + 130 * (cell % 3), 112 + 16 * (cell // 3), str(17 * cell))
    put(page, 164, ["N = number of crates in the row", "W = weight of a crate", full(REST, gap=30), END])
    assert organize(document).blocks[0].text == " ".join([FULL[0], *LOWER[:3], END])

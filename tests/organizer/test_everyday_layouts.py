"""Résumés, letters, court captions, slides and listings."""

import pytest
from article_kit import BOLD, found, one_page, organize, prose, set_lines, texts
from pdfs import width_of, wrap
from PIL import Image

from afpdf.model.article import Caption, Code, Figure, Heading, ListItem, Paragraph, Title, walk


def blocks(document):
    return [block.text for block in walk(organize(document).blocks) if hasattr(block, "text")]


def test_a_date_at_the_right_margin_stays_with_its_entry():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1), justify=True)
    for entry, date, detail in (("Head picker", "Since May 2021", "Hill Farm"), ("Packer", "2019", "Vale Farm")):
        page.text(72, y + 40, entry, font=BOLD)
        page.text(540 - width_of(date), y + 40, date)
        y = set_lines(page, 72, y + 52, [detail])
    assert blocks(document)[1:] == ["Head picker Since May 2021", "Hill Farm", "Packer 2019", "Vale Farm"]


def test_a_blank_in_a_sentence_makes_no_column():
    document, page = one_page()
    page.text(72, 300, "I was born on")
    page.text(260, 300, "in the town of")
    page.text(450, 300, "and live there.")
    assert blocks(document) == ["I was born on in the town of and live there."]


def test_a_list_of_exhibits_reads_row_by_row():
    rows = [("Exhibit 1(a)(iv):", "Crates and boxes"), ("Exhibit 1(b)(iv):", "Ladders"), ("Exhibit 1(c)(iv):", "Nets")]
    document, page = one_page()
    page.text(280, 180, "EXHIBITS")
    for row, (name, title) in enumerate(rows):
        page.text(72, 200 + 12 * row, name)
        page.text(170, 200 + 12 * row, title)
    assert not found(organize(document), Caption)
    assert blocks(document) == ["EXHIBITS", *map(" ".join, rows)]


def test_a_note_in_the_margin_is_no_part_of_the_line_beside_it():
    document, page = one_page()
    first, *rest = wrap(prose(1, 40), 400, indent=10)
    page.text(60, 200, "Windfalls")
    page.text(130, 200, first)
    set_lines(page, 60, 212, ["are only", "fit for", "the press."])
    set_lines(page, 120, 212, rest[:2])
    assert blocks(document) == ["Windfalls are only fit for the press.", " ".join([first, *rest[:2]])]


def test_centred_lines_of_nearly_one_width_are_one_paragraph():
    lines = [
        "Pears ripen late on the wall",
        "and are picked when the frost",
        "comes to the lower valley, so",
        "they keep all winter.",
    ]
    document, page = one_page()
    for row, (line, width) in enumerate(zip(lines, (170, 172, 159, 172), strict=True)):
        set_lines(page, 306 - width / 2, 200 + 12 * row, [line], width=width)
    assert blocks(document) == [" ".join(lines)]


def test_the_fields_of_a_memo_keep_their_values():
    document, page = one_page()
    fields = [("To:", "All pickers"), ("From:", "Ida Pomfret"), ("Date:", "9 June")]
    for row, (name, value) in enumerate(fields):
        page.text(72, 200 + 40 * row, name)
        page.text(170, 200 + 40 * row, value)
    assert blocks(document) == [" ".join(field) for field in fields]


@pytest.mark.parametrize(
    "lines, apart",
    [
        (["Pruning fruit", "Grafting trees", "Pressing cider"], True),
        (["ida@example.org", "www.example.org", "+44 20 7946 0000"], True),
        (["Pears from the", "Vale of Evesham", "keep all winter"], False),
        (["Notes on Keeping Late Winter", "Dessert Pears"], False),
        (["We met Ida", "Pomfret at Hill", "Farm last winter."], False),
    ],
)
def test_short_lines_in_a_sidebar_stay_apart_unless_they_wrap(lines, apart):
    document, page = one_page()
    set_lines(page, 72, 200, lines)
    page.paragraph(220, 190, prose(1, 90), width=320)
    assert blocks(document)[:-1] == (lines if apart else [" ".join(lines)])


@pytest.mark.parametrize("brace", [")", "§", ""])
def test_the_columns_of_a_court_caption_do_not_interleave(brace):
    document, page = one_page()
    rows = [("HILL FARM LIMITED,", "Case No. 26-114"), ("Plaintiff,", "Judge Ida Pomfret"), ("", ""), ("", "")]
    rows += [("VALE PRESS LIMITED,", "Order on costs"), ("Defendant.", "Jury demanded")]
    for row, (left, right) in enumerate(rows):
        for x, text in ((72, left), (300, brace), (320, right)):
            if text:
                page.text(x, 200 + 12 * row, text)
    page.paragraph(72, 284, prose(1))
    text = " ".join(blocks(document))
    places = [text.index(words) for column in zip(*rows, strict=True) for words in column if words]
    assert places == sorted(places)


def test_display_type_does_not_gather_the_lines_of_another_panel():
    document, page = one_page()
    page.paragraph(72, 200, prose(1), width=200)
    page.text(340, 218, "Open day", size=36)
    assert prose(1) in blocks(document)


def test_text_that_runs_around_a_picture_is_one_paragraph():
    document, page = one_page()
    first = wrap(prose(1, 200), 468)
    narrow = wrap(" ".join(first[2:6]), 200)
    set_lines(page, 72, 100, [*first[:2], *narrow[:-1], *wrap(" ".join([narrow[-1], *first[6:]]), 468)])
    assert texts(organize(document), Paragraph) == [prose(1, 200)]


def test_a_box_and_its_legend_across_the_gutter_leave_the_columns_whole():
    document, page = one_page()
    expected = []
    for x, inset in ((72, 0), (316, 114)):
        y = 100 + inset / 5
        for seed, left, width, words in ((1, x, 224, 30), (2, x + inset, 110, 50), (3, x, 224, 30)):
            expected.append(prose(x + seed, words))
            y = page.paragraph(left, y, expected[-1], width=width) + (14 if x == 72 else 8)
    page.text(220, 220, "Pears keep all winter", size=16)
    page.text(220, 270, "Said at the harvest supper", size=13)
    assert [text for text in blocks(document) if text in expected] == expected


def test_a_lone_dash_under_an_item_is_an_item():
    document, page = one_page()
    for row, (x, text) in enumerate([(72, "• Prune the pears"), (90, "– Start at the wall"), (72, "• Mend the gate")]):
        page.text(x, 200 + 14 * row, text)
    assert texts(organize(document), ListItem) == ["Prune the pears", "Start at the wall", "Mend the gate"]


LISTING = ["def weigh(crates):", "    total = 0", "", "    for crate in crates:", "        total += crate"] * 3


@pytest.mark.parametrize("look", [{"size": 6}, {"font": "Courier"}])
def test_a_listing_with_line_numbers_is_one_block_without_them(look):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1, 200))
    for number, line in enumerate(LISTING, 1):
        page.text(84 - width_of(str(number), **look), y + 12 * number, str(number), **look)
        if line:
            page.text(94 + 6 * (len(line) - len(line.lstrip())), y + 12 * number, line.lstrip(), font="Courier")
    assert texts(organize(document), Code) == ["\n".join(LISTING)]


def test_numbers_that_are_part_of_printed_output_stay():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1, 200))
    set_lines(page, 72, y + 12, ["1 Bosc", "2 Comice", "3 Conference"], font="Courier")
    assert [block.text for block in found(organize(document), Code)] == ["1 Bosc\n2 Comice\n3 Conference"]


@pytest.mark.parametrize("word", ["กขคง", "ກຂຄງ", "កខគង", "ကခဂဃ"])
def test_lines_without_word_spaces_join_without_one(word):
    document, page = one_page()
    for row in range(3):
        page.unicode_text(72, 300 + 12 * row, word * 12)
    assert blocks(document) == [word * 36]


@pytest.mark.parametrize(
    "ending, opening, target, joined",
    [
        ("example.org/pe", "ars/late", "https://example.org/pears/late", "example.org/pears/late"),
        ("https://example.org/pe-", "ars", "https://example.org/pears", "https://example.org/pears"),
        ("https://example.org/", "and/or", "https://example.org/", "https://example.org/ and/or"),
    ],
)
def test_a_link_shows_how_its_broken_address_joins(ending, opening, target, joined):
    document, page = one_page()
    start = page.text(72, 300, "The whole list of the pears that we grow is kept at") + 3
    page.link((start, 292, page.text(start, 300, ending), 302), target)
    end = page.text(72, 312, opening)
    if opening in target:
        page.link((72, 304, end, 314), target)
    page.text(end + 3, 312, "for all to see.")
    assert joined in blocks(document)[0]


def test_panels_on_a_slide_read_one_by_one_though_their_titles_were_drawn_first():
    document, page = one_page()
    page.text(72, 100, "Three ways to help us", size=24)
    panels = {
        "Pick": ["Come for two hours in", "the late afternoon"],
        "Pack": ["Sort the crates that", "arrive before noon"],
        "Press": ["Turn the handle until", "the juice stops"],
    }
    for column, title in enumerate(panels):
        page.text(72 + 170 * column, 200, title, size=14, font=BOLD)
    for column, lines in enumerate(panels.values()):
        set_lines(page, 72 + 170 * column, 230, lines)
    assert blocks(document)[1:] == [text for title, lines in panels.items() for text in (title, " ".join(lines))]
    assert texts(organize(document), Heading) == list(panels)


def test_text_boxes_side_by_side_are_not_one_paragraph():
    document, page = one_page()
    boxes = [["Come for two hours in", "the late afternoon sun"], ["Sort the crates that", "arrive before noon"]]
    for column, lines in enumerate(boxes):
        set_lines(page, 72 + 200 * column, 230, lines)
    assert blocks(document) == [" ".join(lines) for lines in boxes]


SECTIONS = {"Schools": "Vale College", "Farms": "Hill Farm", "Prizes": "Best pear", "Tools": "Pruning saw"}


def set_sections(page, x, names):
    for row, name in enumerate(names):
        page.text(x, 150 + 80 * row, name, size=13, font=BOLD)
        set_lines(page, x, 168 + 80 * row, [SECTIONS[name], "Evesham"])


def test_a_resume_without_prose_has_its_name_as_title_and_its_sections_as_headings():
    document, page = one_page()
    page.text(72, 70, "Ida Lee", size=20)
    set_sections(page, 72, SECTIONS)
    article = organize(document)
    assert (texts(article, Title), texts(article, Heading)) == (["Ida Lee"], list(SECTIONS))


def test_the_cover_of_a_brochure_is_its_title_though_other_panels_start_higher():
    document, page = one_page()
    page.paragraph(72, 100, prose(1, 120), width=200)
    page.text(340, 200, "Hill Farm", size=30)
    assert texts(organize(document), Title) == ["Hill Farm"]


def test_aligned_assignments_make_no_column_in_a_listing():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1, 200))
    rows = [f"local {name:20}= crates.{name}" for name in ("weigh", "count", "sort", "stack")]
    set_lines(page, 72, y + 12, rows, font="Courier")
    assert texts(organize(document), Code) == ["\n".join(rows)]


def test_a_sidebar_that_is_read_before_the_title_keeps_its_headings():
    document, page = one_page()
    set_sections(page, 40, list(SECTIONS)[:2])
    page.text(240, 110, "Ida Lee", size=24)
    set_sections(page, 240, list(SECTIONS)[2:])
    page.paragraph(240, 120, prose(1, 8), width=300)
    article = organize(document)
    assert texts(article, Heading) == list(SECTIONS)
    assert [section.title for section in article.sections()] == ["Schools", "Farms", "", "Prizes", "Tools"]


def test_a_line_in_the_type_of_a_slides_bullets_is_no_heading():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1, 90))
    y = set_lines(page, 72, y + 30, ["• Pick", "• Pack", "• Press", "• Prune"], size=16, leading=24)
    page.text(72, y + 30, "Wages are good", size=16)
    page.paragraph(72, y + 60, prose(2, 90))
    assert texts(organize(document), Heading) == []


@pytest.mark.parametrize(
    "lines, is_code",
    [
        (["def weigh(crates):", "  total = 0", "  for x in list(crates):", "    total += x", "  return total"], True),
        (["Pick the pears", "  Sort them", "  Pack them", "    Use straw", "  Load the cart"], False),
    ],
)
def test_numbered_statements_in_a_text_face_are_a_listing(lines, is_code):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1, 200))
    for number, line in enumerate(lines, 1):
        page.text(72, y + 12 * number, str(number))
        page.text(94 + 8 * (len(line) - len(line.lstrip())), y + 12 * number, line.lstrip())
    listings = [text.split() for text in texts(organize(document), Code)]
    assert listings == ([" ".join(lines).split()] if is_code else [])


def test_drawn_bullets_are_found_on_a_slide_with_a_crowded_footer():
    document, page = one_page()
    for row, text in enumerate(["Prune the pears before the frost", "Mend the narrow gate"]):
        page.rect((72, 192 + 30 * row, 78, 198 + 30 * row), fill=(0, 0, 0))
        page.text(90, 200 + 30 * row, text, size=16)
    for column, text in enumerate(["Ida Lee", "Pears", "May", "Hill Farm"]):
        page.text(72 + 130 * column, 770, text, size=6)
    assert texts(organize(document), ListItem) == ["Prune the pears before the frost", "Mend the narrow gate"]


def test_a_short_line_ends_a_paragraph_without_word_spaces():
    document, page = one_page()
    for row, count in enumerate([20, 20, 4, 20, 9]):
        page.unicode_text(72, 300 + 12 * row, "กขคง" * count)
    assert blocks(document) == ["กขคง" * 44, "กขคง" * 29]


def test_a_number_at_the_end_of_a_column_opens_no_line_of_the_next():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1), width=224, justify=True)
    page.text(296 - width_of("(13)"), y + 12, "(13)")
    page.paragraph(72, y + 36, prose(2), width=224, justify=True)
    page.paragraph(310, 100, prose(3, 140), width=224, justify=True)
    assert prose(3, 140) in blocks(document)


def test_a_figure_takes_no_label_from_the_next_column():
    document, page = one_page()
    page.image((72, 200, 296, 360), Image.new("RGB", (60, 40), "olive"))
    page.text(72, 376, "Figure 1. Pears by row.", size=8)
    page.paragraph(72, 400, prose(1), width=224)
    y = page.paragraph(310, 200, prose(2), width=224)
    page.text(310, y + 24, "by weight", size=7)
    [figure] = found(organize(document), Figure)
    assert figure.regions[0].box.x1 < 310


def test_each_entry_of_an_index_is_a_paragraph():
    document, page = one_page()
    terms = "apples bark canker crates frost gates grafting hedges ladders mulch pears pruning wasps"
    entries = [
        f"{term} of the lower slopes {row + 3}, {row + 40}, {row + 112}" for row, term in enumerate(terms.split())
    ]
    y = set_lines(page, 72, 200, [*entries[:-1], f"{entries[-1]},"])
    page.text(90, y, "201, 230")
    assert blocks(document) == [*entries[:-1], f"{entries[-1]}, 201, 230"]

"""What an article means must be what Docling reads from its archive."""

from pathlib import Path

import archives
import pytest
import xmlschema
from archives import furniture, load, outline, runs_of, xpath
from articles import archive_of, article, at, cell, item, listing, picture, table, text
from lxml import etree

from afpdf.model.article import (
    Caption,
    Code,
    Contents,
    ContentsEntry,
    Field,
    Figure,
    Footnote,
    Formula,
    Furniture,
    Heading,
    Hidden,
    PageInfo,
    Run,
    Title,
)
from afpdf.model.evidence import Metadata

URL = "https://example.org/a?b=1&c=2"


def read(*blocks, **fields):
    archive = archive_of(article(*blocks, **fields))
    archives.validate(archive, schematron=False)
    return load(archive)


def boxes(item):
    return [(prov.page_no, *prov.bbox.as_tuple()) for prov in item.prov]


def test_title_headings_and_paragraphs_keep_their_kind_level_and_box():
    document = read(
        text("Orchard", kind=Title, box=(72.4, 60.6, 540, 88)),
        text("1 Trees", kind=Heading, level=1),
        text("1.1 Soil", kind=Heading, level=2),
        text("Loam <over> lime & chalk."),
    )
    assert outline(document) == [
        "title @1: Orchard",
        "heading 1 @1: 1 Trees",
        "heading 2 @1: 1.1 Soil",
        "paragraph @1: Loam <over> lime & chalk.",
    ]
    assert boxes(document.texts[0]) == [(1, 72, 61, 540, 88)]


def test_styles_and_links_reach_docling_with_the_spaces_between_them():
    document = read(
        text(
            Run("Ripe ", bold=True),
            Run("now", italic=True, underline=True),
            " CO",
            Run("2", subscript=True),
            Run(" see ", href=URL),
            Run("map", href=URL, bold=True),
            Run(" old", strikethrough=True),
            Run(" page", href="#page=3"),
            Run(" run()", code=True),
        )
    )
    runs = {run.text.strip(): run for run in runs_of(document, document.texts[0])}
    assert outline(document) == ["paragraph @1: Ripe now CO2 see map old page run()"]
    assert runs["Ripe"].formatting.bold and runs["Ripe"].text == "Ripe"
    assert runs["now"].formatting.italic and runs["now"].formatting.underline
    assert runs["2"].formatting.script == "sub"
    assert runs["old"].formatting.strikethrough
    assert [str(runs[word].hyperlink) for word in ("see", "map", "page")] == [URL, URL, "None"]
    assert runs["run()"].label == "code"


@pytest.mark.parametrize("href", ["javascript:alert(1)", " JaVaScript:x", "file:///etc/x", "../source.pdf", "http://["])
def test_a_target_that_is_not_web_or_mail_leaves_its_text_unlinked(href):
    archive = archive_of(article(text("See ", Run("this", href=href))))
    assert xpath(archive, "//d:href") == []
    assert outline(load(archive)) == ["paragraph @1: See this"]


def test_a_careless_address_is_percent_encoded():
    archive = archive_of(article(text(Run("x", href='http://example.org/50% off/é?a[0]="1"#b#c'))))
    assert xpath(archive, "//d:href/@uri") == ["http://example.org/50%25%20off/%C3%A9?a%5B0%5D=%221%22#b%23c"]


@pytest.mark.parametrize("middle", [Run(" long"), Run(" long", italic=True), Run(" long", href=URL)])
def test_a_paragraph_over_columns_and_pages_is_one_item_with_a_box_for_each_piece(middle):
    document = read(text("A water", 1, "course,", middle, 2, " and deep."))
    assert outline(document) == ["paragraph @1,2: A watercourse, long and deep."]
    assert [page for page, *_ in boxes(document.texts[0])] == [1, 1, 2]


def test_a_float_and_a_note_that_follow_a_split_paragraph_stay_on_their_own_page():
    blocks = [
        text("Starts", Run("1", superscript=True, note=7), 2, " and ends."),
        Figure(regions=at(1)),
        text("1 A note", 2, " that runs on.", kind=Footnote, id=7, mark="1"),
        text("Next.", page=2),
    ]
    archive = archive_of(article(*blocks))
    assert outline(load(archive)) == [
        "paragraph @1,2: Starts¹ and ends.",
        "picture @1",
        "footnote @1,2: 1 A note that runs on.",
        "paragraph @2: Next.",
    ]
    assert xpath(archive, "//d:footnote/d:thread/@thread_id") == xpath(archive, "//d:xref/@thread_id") * 2


def test_a_split_heading_keeps_its_word_order_even_with_a_link():
    heading = text("Pears ", Run("and", href=URL), 2, " quinces", kind=Heading, level=1)
    assert outline(read(heading)) == ["heading 1 @1,2: Pears and quinces"]


def test_a_call_to_a_note_that_is_not_there_is_only_text():
    assert xpath(archive_of(article(text("Ripe", Run("1", note=4)))), "//d:xref") == []


def test_lists_nest_and_keep_printed_markers():
    fruit = listing(item("•", "Apples"), item("•", "Pears, ", Run("ripe", bold=True)), ordered=False)
    document = read(listing(item("9.", "Prune\nThen burn."), item("9a.", Run("Pick", bold=True), " all", sub=[fruit])))
    assert outline(document) == [
        "item @1: 9. Prune\\nThen burn.",
        "item @1: 9a. Pick all",
        "  item @1: • Apples",
        "  item @1: • Pears, ripe",
    ]


def test_an_item_with_two_links_is_still_one_item():
    document = read(listing(item("1.", "See ", Run("this", href=URL), " and ", Run("that", href=URL + "d"), ".")))
    assert outline(document) == ["item @1: 1. See this and that."]
    assert document.export_to_markdown() == f"1. See [this]({URL}) and [that]({URL}d)."


@pytest.mark.parametrize("turn", range(1, 6))
def test_a_nested_list_is_whole_wherever_the_page_turns(turn):
    page = [1 if index < turn else 2 for index in range(6)]
    deep = listing(item("(i)", "c", page=page[2]), item("(ii)", "d", page=page[3]))
    middle = listing(item("(a)", "b", page=page[1], sub=[deep]), item("(b)", "e", page=page[4]))
    document = read(listing(item("1.", "a", sub=[middle]), item("2.", "f", page=page[5])))
    assert outline(document) == [
        "item @1: 1. a",
        f"  item @{page[1]}: (a) b",
        f"    item @{page[2]}: (i) c",
        f"    item @{page[3]}: (ii) d",
        f"  item @{page[4]}: (b) e",
        f"item @{page[5]}: 2. f",
    ]


def test_a_split_item_is_whole_and_its_later_region_is_recorded():
    archive = archive_of(article(listing(item("1.", "Begins", 2, " and ends."), item("2.", "Next", page=2))))
    assert outline(load(archive)) == ["item @1: 1. Begins and ends.", "item @2: 2. Next"]
    [region] = xpath(archive, "//afpdf:region")
    assert dict(region.attrib) == {"item": "1", "page": "2", "box": "72 100 300 120", "start": "6"}


def test_table_spans_headers_boxes_caption_and_notes():
    document = read(
        table(
            cell(0, 0, role="corner"),
            cell(0, 1, Run("Season", bold=True), role="column_header", column_span=2, box=(100, 10, 300, 30)),
            cell(1, 0, "Hillside", role="section", column_span=3),
            cell(2, 0, "A", role="row_header", row_span=2),
            cell(2, 1, "fallow", row_span=2, column_span=2),
            cell(4, 0, "12 m", Run("2", superscript=True)),
            cell(4, 2, "wet\ncold"),
            cell(5, 0, column_span=2),
            caption=text(Run("Table 1.", bold=True), " Plots", kind=Caption),
            notes=[text("a Dry weight.", kind=Footnote)],
        )
    )
    assert outline(document) == [
        "table @1",
        "  caption @1: Table 1. Plots",
        "  | # | #Season (1x2) |",
        "  | Hillside (1x3) |",
        "  | A (2x1) | fallow (2x2) |",
        "  |  |",
        "  | 12 m² |  | wet\\ncold |",
        "  |  (1x2) |  |",
        "  footnote @1: a Dry weight.",
    ]
    cells = {cell.text: cell for cell in document.tables[0].data.table_cells}
    assert cells["Season"].bbox.as_tuple() == (100, 10, 300, 30)
    assert cells["A"].row_header and cells["Hillside"].row_section


def test_a_table_s_note_with_a_link_stays_one_paragraph():
    note = text("From [", Run("12", href=URL), "].", kind=Footnote)
    document = read(table(cell(0, 0, "a"), notes=[note]))
    assert outline(document)[-1] == "  footnote @1: From [12]."
    assert f"From [[12]({URL})]." in document.export_to_markdown()


def test_a_header_keeps_markup_that_changes_its_meaning():
    archive = archive_of(article(table(cell(0, 0, Run("m", bold=True), Run("*", superscript=True), role="corner"))))
    assert xpath(archive, "//d:superscript/text()") == ["*"]


def test_a_table_over_pages_is_one_table_and_its_notes_stay_on_their_page():
    rows = [cell(0, 0, "Day", role="column_header"), cell(1, 0, "Mon"), cell(2, 0, "Tue", page=2)]
    document = read(table(*rows, caption=text("Days", kind=Caption), notes=[text("Wet.", kind=Footnote, page=2)]))
    assert outline(document) == [
        "table @1,2",
        "  caption @1: Days",
        "  | #Day |",
        "  | Mon |",
        "  | Tue |",
        "footnote @2: Wet.",
    ]


def test_contents_are_an_index_of_titles_and_page_numbers():
    entries = [text("Trees", kind=ContentsEntry, target="iv"), text("Annex", kind=ContentsEntry, page=2)]
    document = read(Contents(regions=at(1) + at(2), entries=entries))
    assert outline(document) == ["contents @1,2", "  | Trees | iv |", "  | Annex |  |"]


def test_a_figure_has_its_picture_caption_labels_and_alternative_text():
    figure = Figure(regions=at(), caption=text("Figure 1", kind=Caption), labels=[text("North")], alt="A pear")
    document = load(archive_of(article(figure), [(0, picture("green", (30, 20)))]))
    assert outline(document) == ["picture @1", "  caption @1: Figure 1", "  labels: North"]
    assert document.pictures[0].get_image(document).size == (30, 20)
    assert document.pictures[0].meta.description.text == "A pear"


def test_a_caption_on_another_page_is_not_given_a_box_on_the_figure_s_page():
    archive = archive_of(article(Figure(regions=at(1), caption=text("Overleaf", kind=Caption, page=2))))
    assert outline(load(archive)) == ["picture @1", "  caption @: Overleaf"]
    assert xpath(archive, "//d:caption//afpdf:region/@page") == ["2"]


def test_a_caption_without_a_float_is_not_lost():
    assert outline(read(text("Figure 9. Gone.", kind=Caption))) == ["paragraph @1: Figure 9. Gone."]


def test_code_keeps_its_layout_and_a_formula_is_safe_latex():
    formula = text("x", Run("2", superscript=True), Run("i", subscript=True), " = 5% {a}", kind=Formula)
    document = read(text("if a < 3:\n    wait()", 2, "\n  done", kind=Code), formula)
    assert [item.text for item in document.texts] == ["if a < 3:\n    wait()\n  done", r"x^{2}_{i} = 5\% \{a\}"]


def test_fields_filled_empty_ticked_and_fixed():
    document = read(
        Field(regions=at(), key="Name", value="Ada", name='f["1"]'),
        Field(regions=at(), key="Phone"),
        Field(regions=at(), key="Ladder", checked=True),
        Field(regions=at(2), key="Bed", checked=False),
        Field(regions=at(2), key="Card", value="42", read_only=True),
    )
    assert outline(document) == [
        "field @1: Name = Ada",
        "field @1: Phone =",
        "field @1: Ladder = [x]",
        "field @2: Bed = [ ]",
        "fixed field @2: Card = 42",
    ]


def test_furniture_is_kept_beside_the_body_and_hidden_text_is_nowhere():
    roles = ["footer", "header", "watermark", "line_number"]
    source = article(
        text("Body"),
        furniture=[text(Run(role, bold=True), "!", kind=Furniture, role=role) for role in roles],
        hidden=[text("secret", kind=Hidden, reason="covered")],
    )
    archive = archive_of(source)
    document = load(archive)
    assert document.export_to_markdown() == "Body"
    assert furniture(document) == [
        "page_header @1: header!",
        "page_footer @1: footer!",
        "paragraph @1: watermark!",
        "paragraph @1: line_number!",
    ]
    assert b"secret" not in archives.parts(archive)["document.xml"]


def test_right_to_left_text_is_marked_and_stays_in_logical_order():
    archive = archive_of(article(text("שלום ", Run("עולם", href=URL), 2, " טוב", rtl=True)))
    assert len(xpath(archive, "//d:rtl")) == 3
    assert outline(load(archive)) == ["paragraph @1,2: שלום עולם טוב"]


def test_blank_and_unselected_pages_keep_their_place():
    document = read(text("Third", page=3), page_count=5, pages=[PageInfo(3, 612, 792, "text")])
    assert list(document.pages) == [1, 2, 3, 4, 5]
    assert outline(document) == ["paragraph @3: Third"]


def test_other_page_sizes_are_scaled_onto_the_commonest_and_boxes_stay_on_the_page():
    pages = [PageInfo(1, 800, 400, "text"), PageInfo(2, 400, 800, "text"), PageInfo(3, 400, 800, "blank")]
    document = read(text("a", box=(200, 100, 800, 400)), text("b", page=2, box=(-9, -9, 999, 50)), pages=pages)
    assert document.pages[1].size.as_tuple() == (400, 800)
    assert [boxes(item) for item in document.texts] == [[(1, 100, 200, 399, 799)], [(2, 0, 0, 399, 50)]]


def test_control_characters_cannot_break_the_markup():
    document = read(text("a\x00b\x1b[0m\ufffe\ud800]]>"), metadata=Metadata(title="</title>\x02", subject='"\x0c'))
    assert outline(document) == ["paragraph @1: ab[0m]]>"]


def test_every_extension_element_follows_our_schema():
    source = article(
        text("Orchard", kind=Title),
        text("Article 1 Scope", kind=Heading, level=1, label="Article 1"),
        text("Sec. 2. Words.", label="Sec. 2.", level=2),
        text("a = b (1)", kind=Formula, number="(1)"),
        Field(regions=at(), key="Name", name="name"),
        listing(item("1.", "a", 2, " b")),
        metadata=Metadata(title="draft", author="Ada", language="en", created="2026-01-02T03:04:05", pdf_version="1.7"),
        pages=[PageInfo(1, 612, 792, "text", "iv"), PageInfo(2, 612, 792, "text_over_scan")],
    )
    archive = archive_of(source)
    schema = xmlschema.XMLSchema(Path(__file__).parents[2] / "schemas" / "afpdf-doclang.xsd")
    elements = xpath(archive, "//afpdf:*")
    for element in elements:
        schema.validate(etree.tostring(element, with_tail=False).decode())
    assert {etree.QName(element).localname for element in elements} == set(schema.elements)
    assert xpath(archive, "d:head/*[position() < 4]//text()") == ["Orchard", "Ada", "2026-01-02"]
    assert "glyphs" not in load(archive).export_to_markdown()


def test_struck_out_words_stay_struck_in_a_paragraph_over_two_pages():
    archive = archive_of(article(text("Pay within", 2, " ", Run("ten", strikethrough=True), " five", 3, " days.")))
    assert load(archive).export_to_markdown().split() == ["Pay", "within", "~~ten~~", "five", "days."]

import archives
from articles import archive_of, article, at, cell, item, listing, table, text

from afpdf.model.article import Caption, Code, Contents, ContentsEntry, Field, Figure, Footnote, Heading, Run
from afpdf.render.plain import blocks_text


def test_each_kind_of_block_reads_as_printed():
    blocks = [
        text("1 Trees", kind=Heading, level=1),
        text("Pears *are* ", Run("late", bold=True), "."),
        listing(item("1.", "Prune", sub=[text("Burn"), listing(item("(a)", "early"))])),
        table(
            cell(0, 0, "Plot", column_span=2),
            cell(1, 1, "wet\ncold"),
            caption=text("Table 1", kind=Caption),
            notes=[text("a Dry.", kind=Footnote)],
        ),
        Figure(regions=at(), labels=[text("N"), text("S")], caption=text("Figure 1", kind=Caption)),
        Contents(regions=at(), entries=[text("Trees", kind=ContentsEntry, target="4")]),
        text("if a:\n  b", kind=Code),
        Field(regions=at(), key="Name", value="Ada"),
        Field(regions=at(), key="Bed", checked=False),
    ]
    assert blocks_text(blocks).split("\n\n") == [
        "1 Trees",
        "Pears *are* late.",
        "1. Prune\n   Burn\n  (a) early",
        "Table 1",
        "Plot\t\n\twet cold",
        "a Dry.",
        "[figure text: N; S]",
        "Figure 1",
        "Trees\t4",
        "if a:\n  b",
        "Name: Ada",
        "[ ] Bed",
    ]


def test_a_scanned_page_has_no_text():
    assert blocks_text([Figure(regions=at(2), scan=True)], page_markers=True) == ""


def test_a_marker_stands_wherever_the_page_changes_but_never_inside_a_word():
    blocks = [
        text("A water", 2, "course runs", 2, " on."),
        text("Next.", page=4),
        listing(item("1.", "a", page=4), item("2.", "b", page=5)),
        table(cell(0, 0, "c", page=5), cell(1, 0, "d", page=6)),
        text("梨の", 7, "木です", page=6),
    ]
    assert blocks_text(blocks, page_markers=True).split("\n\n") == [
        "A watercourse [page 2] runs on.",
        "[page 4]",
        "Next.",
        "1. a\n[page 5]\n2. b",
        "c\n[page 6]\nd",
        "梨の [page 7]木です",
    ]


def test_text_cannot_drive_a_terminal():
    assert blocks_text([text("a\x1b[2J\x9b\x07\rb")]) == "a[2Jb"


def test_struck_out_words_do_not_read_as_live_text():
    struck = Run("ten ", strikethrough=True), Run("days ", strikethrough=True, bold=True)
    blocks = [text("Within ", *struck, 2, "a week."), table(cell(0, 0, Run("40", strikethrough=True), " 45", page=2))]
    assert blocks_text(blocks) == "Within [struck out: ten days] a week.\n\n[struck out: 40] 45"
    assert blocks_text(blocks[:1], page_markers=True) == "Within [struck out: ten days] a [page 2] week."


def test_struck_out_words_of_a_heading_are_marked_in_its_section_s_title_and_in_docling():
    source = article(
        text("3 The ", Run("old", strikethrough=True), " rule", kind=Heading, level=1, label="3"),
        text(Run("4 Gone", strikethrough=True), kind=Heading, level=1, label="4"),
    )
    assert [section.title for section in source.sections()] == ["The [struck out: old] rule", "[struck out: 4 Gone]"]
    read = archives.load(archive_of(source)).texts
    assert [heading.text for heading in read] == ["3 The [struck out: old] rule", "[struck out: 4 Gone]"]

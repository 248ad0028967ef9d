"""Notes that are gathered at the end, and the numbers that pages print."""

import pytest
from article_kit import BOLD, centred, found, organize, prose
from pdfs import Document

from afpdf.model.article import Footnote, Paragraph


def with_notes(heading, marks=("1", "2", "3"), form="{}. "):
    document = Document()
    page, y = document.page(), 100
    for mark in marks:
        y = page.paragraph(72, y, prose(mark))
        page.text(page.text(72, y, "So the keeper says."), y - 4, mark, size=6.5)
        y += 24
    page, y = document.page(), 120
    if heading:
        page.text(72, 100, heading, font=BOLD)
    for mark in marks:
        y = page.paragraph(72, y, form.format(mark) + prose(mark * 2, 25)) + 10
        if mark == marks[0]:
            y = page.paragraph(72, y, prose("more", 25)) + 10
    return organize(document)


@pytest.mark.parametrize("look", [("Notes",), ("", ("i", "ii", "iii"), "{} ")])
def test_endnotes_are_linked_to_their_calls(look):
    article = with_notes(*look)
    notes = found(article, Footnote)
    calls = [(run.text, run.note) for block in found(article, Paragraph) for run in block.runs if run.note]
    assert calls == [(note.mark, note.id) for note in notes]
    assert len(notes) == 3
    assert notes[0].text.endswith(prose("more", 25))


def test_references_that_are_cited_by_raised_numbers_are_no_notes():
    assert not found(with_notes("References"), Footnote)


@pytest.mark.parametrize(
    "footers, labels",
    [
        (["i", "ii", "1", "2", "", "4"], ["i", "ii", "1", "2", "3", "4"]),
        ([f"Orchard lease 2031, page {n} of 9" for n in (7, 8, 9)], ["7", "8", "9"]),
        (["Form 10, part 11"] * 3, [""] * 3),
    ],
)
def test_a_page_has_its_printed_number_as_its_label(footers, labels):
    document = Document()
    for seed, footer in enumerate(footers):
        page = document.page()
        page.paragraph(72, 100, prose(seed, 200))
        if footer:
            centred(page, 760, footer, size=8)
    assert [page.label for page in organize(document).pages] == labels


def test_a_star_in_the_font_of_the_text_is_a_call():
    document = Document()
    page = document.page()
    page.paragraph(72, 100, f"{prose(0)} So say the keepers.* {prose(1)}")
    page.text(72, 700, "*Not all of them.", size=8)
    article = organize(document)
    calls = [(run.text, run.note) for run in found(article, Paragraph)[0].runs if run.note]
    assert calls == [("*", found(article, Footnote)[0].id)]


def test_a_note_is_whole_though_each_page_tags_its_own_part():
    document = Document()
    page = document.page()
    with page.tagged("P"):
        y = page.paragraph(72, 100, prose(0, 200))
        page.text(page.text(72, y, "So the keeper says."), y - 4, "1", size=6.5)
    with page.tagged("Note"):
        page.text(72, 697, "1", size=5)
        page.text(77, 700, "He has kept the gate for years, and knows each of the", size=8)
    page = document.page()
    with page.tagged("P"):
        page.paragraph(72, 100, prose(1, 200))
    with page.tagged("Note"):
        page.text(72, 700, "pickers by name.", size=8)
    assert [note.pages for note in found(organize(document), Footnote)] == [[1, 2]]

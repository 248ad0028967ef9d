import archives
from articles import archive_of, article, at, cell, item, listing, table, text

from afpdf.model.article import Caption, Contents, ContentsEntry, Footnote, Run

POWER = [Run("Dose", bold=True), " 6 × 10", Run("4", superscript=True)]
WEB = "https://example.org/"


def test_without_styles_every_text_reaches_docling_whole():
    call, note = Run("1", superscript=True, note=7), text("1 See ", Run("this", href=WEB), kind=Footnote, id=7)
    nested = listing(item("(i)", *POWER, sub=[text("Inner ", Run("rest", italic=True))]), item("(ii)", "Last"))
    source = article(
        text(*POWER, " is ", Run("old", strikethrough=True), call, 2, Run(" on", italic=True)),
        note,
        listing(item("(a)", *POWER, sub=[nested], page=1), item("(b)", "End")),
        table(cell(0, 0, *POWER, role="column_header"), cell(1, 0, *POWER), caption=text(*POWER, kind=Caption)),
    )
    archives.validate(archive := archive_of(source, styles=False))
    document = archives.load(archive)
    dose = "Dose 6 × 10⁴"
    assert [x.text for x in document.texts] == [
        f"{dose} is [struck out: old]¹ on", "1 See this", dose, dose, "Inner rest", "Last", "End", dose
    ]  # fmt: skip
    assert document.tables[0].export_to_dataframe(document).to_dict("list") == {dose: [dose]}


def test_only_contents_entries_jump_to_pages():
    cited = text("As ", Run("Ash", href="#page=2", underline=True), " (", Run("1999", href="#page=2"), ") found.")
    contents = Contents(regions=at(), entries=[text(Run("Pears", href="#page=2"), kind=ContentsEntry, target="2")])
    archive = archive_of(article(cited, contents))
    assert archives.load(archive).texts[0].text == "As Ash (1999) found."
    assert archives.xpath(archive, "//d:href/@uri") == archives.xpath(archive, "//d:index//d:href/@uri") == ["#page=2"]


def test_a_notes_link_is_not_directly_inside_it_and_reaches_docling():
    note = text("1 See ", Run("this", href=WEB), " too.", kind=Footnote, id=7)
    archive = archive_of(article(text("Ripe", Run("1", superscript=True, note=7)), note))
    assert not archives.xpath(archive, "//d:footnote/d:text/d:href")
    assert f"1 See [this]({WEB}) too." in archives.load(archive).export_to_markdown()

"""The blocks that a list item holds, in every output."""

import archives
from articles import archive_of, article, at, cell, item, listing, picture, table, text

from afpdf.model.article import Code, Figure, figures
from afpdf.render.markdown import to_markdown

STEPS = article(
    listing(
        item("1.", "Unpack.", sub=[text("Keep the box."), text("ls\n  -l", kind=Code), Figure(id=7, regions=at(1))]),
        item("2.", "Load.", sub=[table(cell(0, 0, "A", page=2), cell(0, 1, "B", page=2))]),
        item("3.", "Print.", page=3),
    )
)


def test_markdown_indents_them_and_links_a_figure_by_its_id():
    assert to_markdown(STEPS, images={7: "a.png"}) == (
        "1. Unpack.\n\n   Keep the box.\n\n   ```\n   ls\n     -l\n   ```\n\n   ![](a.png)\n\n"
        "2. Load.\n\n   | | |\n   | --- | --- |\n   | A | B |\n\n3. Print.\n"
    )


def test_a_page_marker_after_a_table_has_a_line_of_its_own_inside_the_item():
    assert to_markdown(STEPS, page_markers=True).endswith("| A | B |\n\n   <!-- page 3 -->\n3. Print.\n")


def test_text_indents_them():
    assert STEPS.text() == "1. Unpack.\n   Keep the box.\n   ls\n     -l\n2. Load.\n   A\tB\n3. Print."


def test_docling_has_them_in_one_list_in_order_and_on_their_pages():
    assert list(figures(STEPS.blocks)) == [7]
    archive = archive_of(STEPS, [(7, picture())])
    archives.validate(archive)
    document = archives.load(archive)
    (steps,) = [child.resolve(document) for child in document.body.children]
    held = [[child.resolve(document) for child in ref.resolve(document).children] for ref in steps.children]
    assert [[(block.label.value, block.prov[0].page_no) for block in blocks] for blocks in held] == [
        [("text", 1), ("text", 1), ("code", 1), ("picture", 1)],
        [],
        [("table", 2)],
        [],
    ]
    assert document.pictures[0].image
    assert [ref.resolve(document).marker for ref in steps.children] == ["1.", "2.", " ", "3."]

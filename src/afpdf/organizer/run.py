"""Every stage of the organizer, in the order they run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

from afpdf.model.article import Article, Block, Furniture, PageInfo, Run
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Evidence, Widget
from afpdf.model.options import Limits, Processing
from afpdf.organizer.entries.contents import take_contents
from afpdf.organizer.entries.fields import place_fields, take_fields
from afpdf.organizer.figures.algorithms import take_algorithms
from afpdf.organizer.figures.captions import attach_captions, take_table_notes, widen_table_titles
from afpdf.organizer.figures.clusters import ornaments
from afpdf.organizer.figures.find import find_figures
from afpdf.organizer.furniture.edge_rows import MIN_PAGES_FOR_REPETITION
from afpdf.organizer.furniture.page_labels import printed_labels
from afpdf.organizer.furniture.remove import remove_furniture
from afpdf.organizer.lines.joining import join_fragments
from afpdf.organizer.lines.stacks import build_stacks
from afpdf.organizer.lines.tags import describe, in_tag_order, index_tags, tag_lines
from afpdf.organizer.maths.displays import take_displays
from afpdf.organizer.maths.doubts import report_doubts, with_pictures
from afpdf.organizer.notes.endnotes import link_endnotes
from afpdf.organizer.notes.footnotes import Footnotes
from afpdf.organizer.order.reading_order import reading_order
from afpdf.organizer.paragraphs.flow import Flow
from afpdf.organizer.paragraphs.long_tables import join_tables
from afpdf.organizer.roles.assign import assign_roles
from afpdf.organizer.roles.decision import Decision
from afpdf.organizer.scholarly.facts import read_front_matter, read_references
from afpdf.organizer.sheets.early import PageTexts
from afpdf.organizer.sheets.profile import Profile, learn_body, learn_profile, weighed
from afpdf.organizer.sheets.recognised import in_size_classes, rate_blocks
from afpdf.organizer.tables.checks.doubts import table_doubts
from afpdf.organizer.tables.detect import find_tables
from afpdf.organizer.tree.ids import with_ids
from afpdf.organizer.tree.writer import BlockWriter
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.grid import Grid
from afpdf.organizer.types.line import Tag, box_of
from afpdf.organizer.types.passage import Passage
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack
from afpdf.organizer.wording.hyphens import Vocabulary
from afpdf.organizer.wording.runs import Wording

Placed = TypeVar("Placed", Block, Furniture)


def build_article(
    evidence: Evidence,
    processing: Processing,
    limits: Limits,
    decisions: list[Decision] | None = None,
    early: PageTexts | None = None,
) -> Article:
    """`decisions`, if given, receives each passage's role with the signs behind it. `early` has a head start."""
    widgets: dict[int, list[Widget]] = defaultdict(list)
    for widget in evidence.widgets:
        widgets[widget.page].append(widget)
    pages = in_size_classes(weighed(evidence.pages))

    # Each page alone: glyphs become fragments of lines.
    page_texts = early or PageTexts(processing)
    texts = [page_texts.take(page, widgets[page.number]) for page in pages]

    # The whole document: learn its conventions, and take what is no running text from the sheets.
    sheets = [sheet for text in texts for sheet in text.sheets]
    body = learn_body(sheets)
    furniture = remove_furniture(sheets, body.size) if processing.remove_furniture else []
    profile = learn_profile(sheets, body)
    vocabulary = Vocabulary([line for sheet in sheets for line in sheet.lines])
    fields = [field for text in texts for field in take_fields(text.sheets[0], widgets[text.sheets[0].number])]
    algorithms = {sheet: take_algorithms(sheet) for sheet in sheets}
    contents = take_contents(sheets)
    found, diagnostics = find_tables(sheets, evidence.structure, profile.body, processing, limits)
    grids: dict[Sheet, list[Grid]] = defaultdict(list)
    for grid in found:
        grids[grid.sheet].append(grid)
    tags = index_tags(evidence.structure) if processing.use_tags else {}
    decoration = ornaments(sheets)

    # Sheet by sheet, in order: notes and paragraphs run on from one to the next.
    footnotes = Footnotes(profile, join_pages=processing.join_pages)
    flow = Flow(profile, processing, evidence.pages)
    for sheet in sheets:
        own_tags = tags.get(sheet.number, {})
        stacks = [*contents[sheet], *_text_stacks(sheet, own_tags, profile, processing)]
        floats = _tables_with_notes(grids[sheet], stacks, profile)
        if processing.place_images or not stacks:
            floats += find_figures(sheet, stacks, floats, profile, decoration)
        stacks = widen_table_titles(floats, attach_captions(floats, stacks, profile))
        describe(floats, sheet, own_tags)
        notes = footnotes.take(sheet, stacks, [x for grid in grids[sheet] for cell in grid.cells for x in cell.lines])
        items, margins = reading_order([*stacks, *floats, *algorithms[sheet]])
        flow.add([*(in_tag_order(items) if own_tags else items), *notes], margins)

    # The whole document: passages get their roles and become blocks.
    entries = link_endnotes(flow.finish())
    entries, remarks = join_tables(entries) if processing.join_pages else (entries, [])
    wording = Wording(vocabulary, marks_code=not profile.body.monospace)
    writer = BlockWriter(wording)
    decided = assign_roles(entries, evidence, profile, processing)
    if decisions is not None:
        decisions += [entry for entry in decided if isinstance(entry, Decision)]
    writer.write(decided)
    blocks = with_pictures(writer.blocks, wording.doubts)

    article = Article(
        page_count=evidence.page_count,
        pages=_labelled_pages(evidence, furniture),
        blocks=_by_page(place_fields(blocks, fields)),
        furniture=_by_page([*furniture, *writer.furniture, *map(_remark, remarks)]),
        hidden=[block for text in texts for block in text.hidden],
        metadata=evidence.metadata,
        diagnostics=[
            *diagnostics,
            *table_doubts(writer.blocks),
            *report_doubts(blocks),
            *_diagnostics(evidence, processing),
        ],
    )
    rate_blocks(article, pages)
    with_ids(article)
    article.front_matter = read_front_matter(article, writer.parts, vocabulary)
    article.references = read_references(writer.parts)
    return article


def _text_stacks(sheet: Sheet, tags: dict[int, Tag], profile: Profile, processing: Processing) -> list[Stack]:
    """Fragments become lines, and lines become formulas and stacks."""
    lines = join_fragments(sheet, profile.body)
    if tags:
        tag_lines(lines, tags)
    formulas, lines = take_displays(sheet, lines, profile) if processing.formulas else ([], lines)
    return formulas + build_stacks(sheet, lines, profile)


def _tables_with_notes(grids: list[Grid], stacks: list[Stack], profile: Profile) -> list[Float]:
    """The notes are taken out of `stacks`."""
    tables = [Float(grid.sheet, grid.box, [grid]) for grid in grids]
    for table in tables:
        take_table_notes(table, stacks, profile)
    return tables


def _labelled_pages(evidence: Evidence, furniture: list[Furniture]) -> list[PageInfo]:
    printed = printed_labels(furniture)
    return [
        PageInfo(page.number, page.width_pt, page.height_pt, page.status, page.label or printed.get(page.number, ""))
        for page in evidence.pages
    ]


def _by_page(blocks: list[Placed]) -> list[Placed]:
    return sorted(blocks, key=lambda block: block.regions[0].page)


def _remark(passage: Passage) -> Furniture:
    text = passage.text
    region = passage.stack.sheet.region(box_of(passage.pieces[0].lines), 0, len(text))
    return Furniture(regions=[region], runs=[Run(text)], role="table_header")


def _diagnostics(evidence: Evidence, processing: Processing) -> Iterator[Diagnostic]:
    printed = tuple(page.number for page in evidence.pages if page.glyphs.text)
    if processing.remove_furniture and 0 < len(printed) < MIN_PAGES_FOR_REPETITION:
        message = "Too few pages to see what repeats; headers and footers were judged by position and size alone."
        yield Diagnostic("furniture_uncertain", "info", message, printed)

import json

import pytest
from engine_kit import PROSE, codes_of, first_page, form, text_of
from pdfs import Document, width_of
from pikepdf import Dictionary, Name

import afpdf
from afpdf.model.evidence import GlyphFlag

ANSWERS = {"Name of grower:": "Odile Marsh", "Fruit:": "Pears and quinces", "Crates:": "1,204"}


def appearance(page, text, box, operators="", **entries):
    operators += f" BT {page.font()} 10 Tf 2 4 Td ({text}) Tj ET" if text else ""
    size = [0, 0, box[2] - box[0], box[3] - box[1]]
    return Dictionary(N=form(page.document, operators, page.obj.Resources, BBox=size, **entries))


def mark(page, subtype, *boxes, **entries):
    height = page.height
    corners = [(x0, height - y0, x1, height - y0, x0, height - y1, x1, height - y1) for x0, y0, x1, y1 in boxes]
    return page.annotation(boxes[0], subtype, QuadPoints=[number for four in corners for number in four], **entries)


def box_of(words, y=100):
    left = 72 + width_of(PROSE[: PROSE.index(words)])
    return left, y - 10, left + width_of(words), y + 3


def prose(**entries):
    doc = Document()
    page = doc.page(**entries)
    page.text(72, 100, PROSE)
    return doc, page


@pytest.mark.parametrize("look", ["appearance", "none", "outlines", "rich text"])
@pytest.mark.parametrize("blank", ["", " " + "_" * 40])
def test_typed_answers_follow_their_prompts(look, blank):
    doc, page = prose()
    for row, prompt in enumerate(ANSWERS):
        page.text(72, 200 + 30 * row, prompt + blank)
    page.text(72, 320, "Send this back by May.")
    for row, answer in reversed(list(enumerate(ANSWERS.values()))):
        box = (170, 188 + 30 * row, 370, 204 + 30 * row)
        entries = {
            "appearance": {"AP": appearance(page, answer, box), "Contents": "stale"},
            "none": {"Contents": answer},
            "outlines": {"AP": appearance(page, "", box, "0 0 m 5 9 9 9 40 0 c f"), "Contents": answer},
            "rich text": {"RC": f"<body><p><span>{answer}</span></p></body>"},
        }[look]
        page.annotation(box, "FreeText", DA="/Helv 10 Tf", **entries)
    result = afpdf.extract_in_process(doc.to_bytes())

    expected = " ".join(
        [PROSE, *(f"{prompt} {answer}" for prompt, answer in ANSWERS.items()), "Send this back by May."]
    )
    assert result.article.text().split() == expected.split()
    assert [(one.kind, one.text) for one in result.annotations][::-1] == [("typed_text", a) for a in ANSWERS.values()]
    assert "annotations" not in codes_of(result)


def test_answers_in_the_blanks_of_a_sentence_stay_in_it():
    doc, page = prose()
    page.text(72, 200, "I, ______________________, agree to pay ____________ pounds... or less.")
    for answer, box in (("1,200", (275, 187, 330, 203)), ("Odile Marsh", (90, 187, 190, 203))):
        page.annotation(box, "FreeText", AP=appearance(page, answer, box))
    sentence = afpdf.extract_in_process(doc.to_bytes()).article.blocks[-1].text

    assert " ".join(sentence.replace("_", "").split()) == "I, Odile Marsh , agree to pay 1,200 pounds... or less."


@pytest.mark.parametrize("way", ["hidden", "no view", "layer", "off the page", "empty appearance"])
def test_an_annotation_that_does_not_show_prints_nothing(way):
    doc, page = prose()
    box = (700, 200, 900, 216) if way == "off the page" else (72, 200, 272, 216)
    typed = page.annotation(box, "FreeText", Contents="Unseen", F={"hidden": 2, "no view": 32}.get(way, 4))
    typed.AP = appearance(page, "" if way == "empty appearance" else "Unseen", box)
    if way == "layer":
        typed.OC = doc.pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Drafts"))
        doc.pdf.Root.OCProperties = Dictionary(OCGs=[typed.OC], D=Dictionary(OFF=[typed.OC]))
    seen = first_page(doc)

    assert (text_of(seen), seen.annotations) == (PROSE, ())


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_stamp_is_read_where_it_shows(rotation):
    doc = Document()
    page = doc.page(Rotate=rotation, CropBox=[10, 10, 600, 780])
    page.annotation((100, 200, 300, 232), "Stamp", AP=appearance(page, "VOID", (0, 0, 100, 16)), Contents="Ask Ines")
    seen = first_page(doc)
    stamp, comment = seen.annotations

    assert (seen.status, text_of(seen), seen.styles[0].size_pt, seen.styles[0].angle) == ("text", "VOID", 20, rotation)
    assert all(stamp.box.holds((x0 + x1) / 2, (y0 + y1) / 2) for x0, y0, x1, y1 in seen.glyphs.columns().boxes)
    assert [(one.kind, one.text) for one in (stamp, comment)] == [("stamp", "VOID"), ("comment", "Ask Ines")]


def test_typed_text_whose_appearance_is_damaged_is_read_from_its_contents():
    doc, page = prose()
    box = (72, 200, 272, 216)
    typed = page.annotation(box, "FreeText", AP=appearance(page, "Odile", box), Contents="Odile")
    typed.AP.N.write(b"not deflated at all", filter=Name.FlateDecode)

    assert text_of(first_page(doc.to_bytes(compress_streams=False))) == f"{PROSE} Odile"


def test_a_stamp_across_a_sentence_does_not_split_it():
    doc, page = prose()
    box = (200, 88, 300, 104)
    page.annotation(box, "Stamp", AP=appearance(page, "NOT APPROVED", box))
    blocks = afpdf.extract_in_process(doc.to_bytes()).article.blocks

    assert {block.text for block in blocks} == {PROSE, "NOT APPROVED"}


def test_a_stamp_reads_as_its_name_only_when_it_has_no_appearance():
    doc, page = prose()
    box = (72, 200, 272, 230)
    page.annotation(box, "Stamp", Name=Name.NotApproved)
    page.annotation(box, "Stamp", Name=Name.Draft, AP=appearance(page, "", box, "0 0 m 5 9 9 9 40 0 c f"))
    seen = first_page(doc)

    assert (text_of(seen), codes_of(seen)) == (f"{PROSE} NOT APPROVED", ["annotation_text"])


def reviewed():
    doc, page = prose()
    page.text(72, 112, PROSE)
    caret = page.annotation((300, 98, 306, 104), "Caret", Contents="ten", T="Ines")
    mark(page, "StrikeOut", box_of("six"), IRT=caret)
    highlight = mark(page, "Highlight", box_of("journal says."), box_of("Every", 112), Contents="Which one?")
    page.annotation((500, 90, 520, 110), "Text", Contents="The green one", IRT=highlight)
    page.annotation((500, 90, 600, 190), "Popup", Parent=highlight)
    page.annotation((72, 300, 272, 316), "FreeText", Contents="Too vague", IT=Name.FreeTextCallout)
    mark(page, "StrikeOut", box_of("old"), F=2)
    return doc


def test_review_marks_are_listed_with_the_words_they_mark():
    result = afpdf.extract_in_process(reviewed().to_bytes())

    assert [(one.kind, one.text, one.marked_text) for one in result.annotations] == [
        ("insertion", "ten", "six"),
        ("strikeout", "", "six"),
        ("highlight", "Which one?", "journal says. Every"),
        ("comment", "The green one", "journal says. Every"),
        ("comment", "Too vague", ""),
    ]
    assert json.loads(afpdf.to_json(result))["annotations"][0] == {
        "kind": "insertion",
        "page": 1,
        "box": [300, 98, 306, 104],
        "text": "ten",
        "marked_text": "six",
        "author": "Ines",
    }
    assert [one.count for one in result.diagnostics if one.code == "annotations"] == [5]
    assert text_of(result.basic.pages[0], GlyphFlag.STRUCK) == "six"
    assert "for ~~six~~ weeks" in afpdf.to_markdown(result.article)
    assert "for [struck out: six] weeks" in result.article.text()
    assert not any(words in afpdf.to_markdown(result.article) for words in ("ten", "Which", "green", "vague"))


def test_marked_words_leave_out_what_is_blacked_out():
    doc, page = prose()
    x0, y0, x1, y1 = box_of("quince")
    page.raw(f"0 g {x0} {page.height - y1} {x1 - x0} {y1 - y0} re f")
    mark(page, "Underline", box_of("Every quince grown"))

    assert first_page(doc).annotations[0].marked_text == "Every grown"

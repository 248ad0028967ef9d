import io
import zipfile

import archives
import doclang
import pytest
from articles import archive_of, article, picture, text

from afpdf.render.doclang.validation import validate_archive

GOOD = archives.parts(archive_of(article(text("Pears"))))


def box(*values):
    return "".join(f'<location value="{value}"/>' for value in values)


def markup(body, root='<doclang xmlns="https://www.doclang.ai/ns/v0" version="0.10">'):
    return f"{root}\n{body}\n</doclang>".encode()


def packed(changes, method=zipfile.ZIP_STORED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in (GOOD | changes).items():
            if data is not None:
                archive.writestr(name, data)
    return stream.getvalue()


def only_problem(changes, **options):
    [problem] = validate_archive(packed(changes, **options))
    return problem


def test_an_archive_packed_by_the_reference_tool_has_no_problems(tmp_path):
    body = f"""<list><thread thread_id="1"/><ldiv/>one<ldiv/><thread thread_id="2"/>{box(1, 2, 3, 4)}two</list>
        <table><fcel/>a<fcel/>{box(0, 0, 511, 511)}b<nl/><!-- a comment --><ecel/><lcel/><nl/></table>
        <text><xref thread_id="2"/>see</text>"""
    (tmp_path / "document.xml").write_bytes(markup(body))
    assert validate_archive(doclang.pack(tmp_path / "document.xml", validate=True)) == []


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (f"<text>{box(0, 0, 512, 9)}a</text>", "off the page"),
        (f"<text>{box(9, 0, 8, 9)}a</text>", "inside out"),
        (f"<text>a{box(0, 0, 8, 9)}</text>", "comes after text"),
        (f"<list><ldiv/>a<ldiv/>b{box(0, 0, 8, 9)}</list>", "comes after text"),
        ("<table><fcel/>a<fcel/>b<nl/><fcel/>c<nl/></table>", "Row 2 has 1 cells"),
        ('<text><xref thread_id="4"/>a</text>', "no <thread> defines"),
        ('<text><thread thread_id="1"/>a</text><code><thread thread_id="1"/>b</code>', "joins a text to a code"),
        ("<field_item/>", "inside a <field_region>"),
        ("<field_region><field_item><key/><key/></field_item></field_region>", "only one <key>"),
        ("<picture><tabular/></picture>", "chart"),
    ],
)
def test_a_broken_rule_is_explained_and_the_official_schematron_agrees(body, words):
    problem = only_problem({"document.xml": markup(body)})
    assert (problem.severity, problem.part, problem.line) == ("error", "document.xml", 2)
    assert words in problem.message
    with pytest.raises(doclang.ValidationError) as official:
        archives.validate(packed({"document.xml": markup(body)}))
    assert official.value.schematron_errors


@pytest.mark.parametrize(
    ("changes", "part", "words"),
    [
        ({"document.xml": None}, "document.xml", "missing"),
        ({"document.xml": markup("<text>")}, "document.xml", "mismatch"),
        ({"document.xml": markup("<para/>")}, "document.xml", "Element 'para': This element is not expected"),
        ({"document.xml": markup("", '<doclang version="0.10">')}, "document.xml", "root element must be"),
        ({"document.xml": markup('<picture><src uri="assets/gone.png"/></picture>')}, "document.xml", "gone.png"),
        ({"_rels/.rels": None}, "_rels/.rels", "Missing"),
        ({"[Content_Types].xml": b"<"}, "[Content_Types].xml", "well-formed"),
        ({"pages/2.png": picture().data}, "pages/2.png", "has 1 page"),
        ({"../escape.png": b""}, "", "escape.png"),
    ],
)
def test_a_broken_part_is_named(changes, part, words):
    [problem] = [problem for problem in validate_archive(packed(changes)) if problem.severity == "error"]
    assert problem.part == part
    assert words in problem.message


def test_what_a_consumer_would_stumble_on_is_a_warning():
    svg = {"document.xml": markup('<picture><src uri="assets/a.png"/></picture>'), "assets/a.png": b"<svg/>"}
    prefixed = b'<d:doclang xmlns:d="https://www.doclang.ai/ns/v0" version="0.10"/>'
    problems = [
        only_problem(svg),
        only_problem({"document.xml": prefixed}),
        only_problem({"stray.png": picture().data}),
        only_problem({"document.xml": markup("<text/>" * 50_000)}, method=zipfile.ZIP_DEFLATED),
    ]
    assert {problem.severity for problem in problems} == {"warning"}
    for problem, words in zip(problems, ["Docling can load", "namespace", "stray.png", "compression"], strict=True):
        assert words in problem.message


def test_entities_are_refused_and_never_read(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    doctype = f'<!DOCTYPE doclang [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'.encode()
    problem = only_problem({"document.xml": doctype + markup("<text>&e;</text>")})
    assert "DTD" in problem.message
    assert "swordfish" not in problem.message


def test_a_bomb_is_refused_by_its_declared_size_and_other_methods_unread():
    assert "too many" in only_problem({"_rels/.rels": bytes(17 << 20)}, method=zipfile.ZIP_DEFLATED).message
    assert all("neither stored nor deflated" in p.message for p in validate_archive(packed({}, zipfile.ZIP_BZIP2)))


def test_a_flood_of_errors_is_cut_short_and_says_so():
    problems = validate_archive(packed({"document.xml": markup("<field_item/>" * 500)}))
    assert len(problems) == 101
    assert "more problems" in problems[-1].message


def test_no_damage_to_any_byte_raises():
    archive = archive_of(article(text("Pears")))
    assert [p.severity for data in (b"", b"%PDF-1.7", archive[:-30]) for p in validate_archive(data)] == ["error"] * 3
    damaged = (archive[:at] + bytes([archive[at] ^ 0xFF]) + archive[at + 1 :] for at in range(0, len(archive), 7))
    assert sum(bool(validate_archive(data)) for data in damaged) > len(archive) / 14


def declaring(version, body):
    return {"document.xml": markup(body, f'<doclang xmlns="https://www.doclang.ai/ns/v0" version="{version}">')}


@pytest.mark.parametrize("place", [box(1, 2, 9, 1, 10, 8, 2, 9), box(-5, 0, 600, 9)])
def test_quadrilaterals_and_places_off_the_page_are_valid_from_0_12_on(place):
    def errors(version):
        problems = validate_archive(packed(declaring(version, f"<text>{place}a</text>")))
        return [problem for problem in problems if problem.severity == "error"]

    assert errors("0.10") and not errors("0.12")


@pytest.mark.parametrize(
    ("place", "words"),
    [(box(1, 2, 2, 9, 10, 8, 9, 1), "clockwise"), (box(1, 2, 3, 4, 5, 6), "6 locations"), (box(9, 0, -8, 9), "inside")],
)
def test_0_12_has_rules_of_its_own_for_a_place(place, words):
    problem, *_ = validate_archive(packed(declaring("0.12", f"<text>{place}a</text>")))
    assert problem.severity == "error" and words in problem.message

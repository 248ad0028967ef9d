"""OCR on request. Stand-ins for Tesseract test its failures; the rest needs the program."""

import io
import json
import os
import subprocess
import sys
import zipfile
from itertools import product

import pytest
import typst
from engine.engine_kit import PRINTABLE, PROSE, set_by_glyph
from pdfs import Document
from PIL import Image
from product_kit import eventually, processes, saved, text_pdf
from scans import LEFT, TWO_COLUMNS, Original, needs_tesseract, picture_of, scan, scan_page, two_columns

import afpdf
from afpdf.isolation.launch import launcher

OCR = {"ocr.mode": "missing"}
HOCR = """<html><p><span title="bbox 100 100 400 140; baseline 0 -5; x_size 40">
<span title="bbox 100 100 400 140; x_wconf 70">Quinces</span></span></p></html>"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


def texts(result):
    return [block.text for block in result.article.blocks]


def codes(result):
    return {diagnostic.code: diagnostic.pages for diagnostic in result.diagnostics}


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a `tesseract` on the PATH that runs a script for each picture."""

    def install(script, version="5.3.0"):
        answers = f'--version) echo "tesseract {version}";; --list-langs) printf "Languages:\\neng\\nosd\\n";;'
        saved(tmp_path / "bin/tesseract", f'#!/bin/sh\ncase "$1" in {answers} *) {script};; esac\n'.encode()).chmod(
            0o755
        )
        monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
        monkeypatch.setenv("AFPDF_TEST_FOLDER", str(tmp_path))
        launcher.stop()

    yield install
    launcher.stop()


def test_ocr_is_off_by_default_and_the_warning_names_the_flag():
    result = afpdf.extract(text_pdf("Apples", None))

    assert result.pages[1].status == "scanned"
    assert "--ocr" in next(one.message for one in result.diagnostics if one.code == "no_text_layer")


def test_a_missing_program_is_an_error_before_any_work(cli, tmp_path, monkeypatch):
    saved(tmp_path / "in/a.pdf", text_pdf("Apples"))
    afpdf.IsolatedParser()  # so that later tests find a template with the whole PATH
    monkeypatch.setenv("PATH", str(tmp_path))

    for command in (
        ("export", "--text", "in", "-o", "out"),
        ("outline", "in/a.pdf"),
        ("inspect", "in/a.pdf", "-o", "out"),
    ):
        error = cli(*command, "--ocr").error
        assert error["code"] == "ocr_unavailable" and "apt-get install tesseract-ocr" in error["message"]
    assert not (tmp_path / "out").exists()
    assert not cli("engine", "status").result["tesseract"]["available"]


@posix_only
def test_a_missing_language_names_its_package(stand_in, cli):
    stand_in("exit 1")
    with pytest.raises(afpdf.OcrUnavailableError, match="apt-get install tesseract-ocr-chi-sim`"):
        afpdf.extract(text_pdf("Apples"), OCR | {"ocr.languages": "eng+chi_sim"})
    status = cli("engine", "status").result["tesseract"]
    assert (status["version"], status["languages"]) == ("5.3.0", ["eng"])


@posix_only
def test_an_old_program_is_refused(stand_in):
    stand_in("exit 1", version="3.05")
    with pytest.raises(afpdf.OcrUnavailableError, match=r"3\.05"):
        afpdf.extract(text_pdf("Apples"), OCR)


@pytest.mark.parametrize("languages", ["", "../eng", "-v", []])
def test_a_language_is_a_plain_name(languages):
    with pytest.raises(afpdf.UsageError, match=r"ocr\.languages"):
        afpdf.extract(text_pdf("Apples"), {"ocr.languages": languages})


@posix_only
@pytest.mark.parametrize("fault", ["kill -KILL $$", "echo nonsense"])
def test_a_page_on_which_ocr_fails_costs_only_that_page(stand_in, cli, fault):
    stand_in(f"""if [ $(wc -c) -lt 300000 ]; then {fault}; else echo '{HOCR}'; fi""")
    picture = two_columns().picture()
    answer = cli("extract", "-", "--ocr", stdin=scan(picture.crop((0, 0, 500, 500)), picture))

    result = answer.error["result"]
    assert (answer.code, [page["status"] for page in result["pages"]]) == (3, ["scanned", "ocr"])
    assert "Quinces" in result["text"]
    found = {one["code"]: one["pages"] for one in result["diagnostics"]}
    assert (found["ocr_failed"], found["ocr_low_confidence"]) == ([1], [2])


def sleepers(folder):
    return [process for process in processes(folder) if process.name() == "sleep"]


@posix_only
def test_a_timeout_ends_tesseract(stand_in, tmp_path):
    stand_in(f"touch {tmp_path}/started; sleep 60")
    with pytest.raises(afpdf.TimeLimit):
        afpdf.extract(text_pdf(None), OCR | {"limits.timeout_s": 4})

    assert (tmp_path / "started").exists()
    assert eventually(lambda: len(processes(tmp_path)) == 1)  # the template


@posix_only
def test_pages_are_read_at_once_and_nothing_outlives_a_killed_caller(stand_in, tmp_path):
    stand_in("sleep 60")
    command = ["extract", saved(tmp_path / "a.pdf", text_pdf(None, None)), "--ocr", "--set", "workers=2"]
    with subprocess.Popen([sys.executable, "-m", "afpdf", *command]) as caller:
        both_run = eventually(lambda: len(sleepers(tmp_path)) == 2)
        caller.kill()

    assert both_run and eventually(lambda: not processes(tmp_path))


@needs_tesseract()
def test_only_scanned_pages_are_read_and_their_text_is_told_apart(cli, tmp_path):
    document = Document()
    document.page(420, 320).text(30, 150, "Typeset first page.")
    scan_page(document, two_columns().picture(skew=0.7))
    scan_page(document, Image.new("L", (1750, 1333), 240))
    pdf = document.to_bytes()
    report = cli("extract", "-", "--ocr", "--set", "output.basic=true", stdin=pdf).result

    assert [page["status"] for page in report["pages"]] == ["text", "ocr", "scanned"]
    assert report["text"].split("\n\n")[:5] == ["Typeset first page.", *TWO_COLUMNS]
    assert "confidence" not in report["blocks"][0] and 0.8 < report["blocks"][2]["confidence"] <= 1
    found = {
        one["code"]: one["pages"] for one in report["diagnostics"] if "ocr" in one["code"] or "layer" in one["code"]
    }
    assert found == {"ocr_text": [2], "ocr_no_text": [3]}
    assert cli("organize", "-", stdin=json.dumps(report).encode()).result["blocks"] == report["blocks"]

    archive = afpdf.to_doclang_bytes(pdf, OCR)
    assert b'number="2" status="ocr"' in zipfile.ZipFile(io.BytesIO(archive)).read("document.xml")
    assert cli("validate", "-", stdin=archive).result["valid"]


@needs_tesseract()
@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_page_is_turned_and_its_boxes_are_not(turn):
    result = afpdf.extract_in_process(scan(two_columns().picture(skew=-1).rotate(turn, expand=True)), OCR)

    assert texts(result) == TWO_COLUMNS
    x, y = {90: (57, 420 - 58), 180: (420 - 58, 320 - 60), 270: (320 - 60, 58)}[turn]
    assert result.article.blocks[0].regions[0].box.holds(x, y)


@needs_tesseract()
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_capitals_that_look_the_same_upside_down_are_turned_by_their_reading(turn):
    original = Original()
    original.lines(30, 78, [line.upper() for line in LEFT])

    result = afpdf.extract_in_process(scan(original.picture().rotate(turn, expand=True)), OCR)
    assert result.article.text().split() == " ".join(LEFT).upper().split()


@needs_tesseract()
def test_typed_text_is_kept_and_not_doubled():
    document = Document()
    scan_page(document, two_columns().picture()).text(30, 300, "Exhibit 12, filed late", size=11)
    result = afpdf.extract_in_process(document.to_bytes(), OCR)

    stamps = [block for block in (*result.article.blocks, *result.article.furniture) if "Exhibit" in block.text]
    assert [(block.text, block.confidence) for block in stamps] == [("Exhibit 12, filed late", None)]
    assert texts(result)[:2] == TWO_COLUMNS[:2]


@posix_only
def test_an_unreadable_font_is_read_and_a_readable_one_is_kept(stand_in):
    stand_in(f"echo '{HOCR}'")
    document = Document()
    page = document.page()
    page.text(72, 200, "Kept as it was typed.")
    set_by_glyph(page, PROSE, PRINTABLE[::-1], y=400)
    assert afpdf.extract_in_process(document.to_bytes()).pages[0].status == "unreadable_text"

    result = afpdf.extract_in_process(document.to_bytes(), OCR)
    found = [(block.text, block.confidence) for block in result.article.blocks if hasattr(block, "text")]
    assert found == [("Kept as it was typed.", None), ("Quinces", 0.7)]
    assert not {"unreadable_text", "unmapped_glyphs"} & codes(result).keys()


@needs_tesseract()
def test_text_that_is_drawn_as_outlines_is_read(tmp_path):
    setup, text = "#set page(width: 300pt, height: 200pt, margin: 30pt)\n", " ".join(LEFT)
    saved(tmp_path / "a.svg", typst.compile(str(saved(tmp_path / "a.typ", (setup + text).encode())), format="svg"))
    pdf = typst.compile(str(saved(tmp_path / "b.typ", (setup + '#image("a.svg")').encode())))

    assert afpdf.extract_in_process(pdf).pages[0].status == "scanned"
    assert texts(afpdf.extract_in_process(pdf, OCR)) == [text]


@needs_tesseract()
def test_words_that_are_marked_for_redaction_stay_out():
    document = Document()
    scan_page(document, two_columns().picture()).annotation((220, 48, 400, 64), "Redact")

    text = afpdf.extract_in_process(document.to_bytes(), OCR).article.text()
    assert "The Orchard" in text and "Harvest" not in text


@needs_tesseract()
def test_mode_all_replaces_a_false_layer_and_typeset_text():
    original = two_columns()
    original.words = [(x, y, "xx", *rest) for x, y, _, *rest in original.words]

    assert "xx" in afpdf.extract_in_process(original.with_layer(), OCR).article.text()
    for pdf in (original.with_layer(), original.document.to_bytes()):
        result = afpdf.extract_in_process(pdf, {"ocr.mode": "all"})
        assert (texts(result), result.pages[0].status) == (TWO_COLUMNS, "ocr")
        assert "ocr_layer" not in codes(result)


@needs_tesseract()
@pytest.mark.parametrize("skew", [-7, 4])
def test_a_steep_skew_is_levelled(skew):
    assert texts(afpdf.extract_in_process(scan(two_columns().picture(skew=skew)), OCR)) == TWO_COLUMNS


@needs_tesseract()
def test_a_speckled_fax_in_one_bit_is_read():
    fax = two_columns().picture(skew=0.6, dpi=200).point(lambda tone: 255 * (tone > 160))
    for x, y in product(range(20, 1100, 37), range(450, 860, 29)):
        fax.putpixel((x, y), 0)
    assert texts(afpdf.extract_in_process(scan(fax, dpi=200), OCR)) == TWO_COLUMNS


@needs_tesseract("deu")
def test_german_keeps_its_umlauts():
    lines = ["Die Äpfel aus dem großen Garten schmecken süß und", "werden im kühlen Keller für den Frühling gelagert."]
    original = Original()
    original.lines(30, 78, lines)

    result = afpdf.extract_in_process(scan(original.picture(skew=0.5)), OCR | {"ocr.languages": ["deu"]})
    assert texts(result) == [" ".join(lines)]


@needs_tesseract("chi_sim")
def test_chinese_has_no_spaces_but_after_a_label(tmp_path):
    text = "第三条 果园里有两百多棵苹果树和一些梨树每年秋天全家人都到这里来收水果然后把它们送到城里的市场上去卖给大家"
    setup = '#set page(width: 330pt, height: 200pt)\n#set text(12pt, lang: "zh")\n'
    pdf = typst.compile(str(saved(tmp_path / "a.typ", (setup + text.replace(" ", "#h(1em)")).encode())))
    if afpdf.extract_in_process(pdf).article.text() != text:
        pytest.skip("needs a Chinese font, such as fonts-noto-cjk")

    result = afpdf.extract_in_process(scan(picture_of(pdf, skew=0.5)), OCR | {"ocr.languages": ["chi_sim"]})
    assert texts(result) == [text]

import base64
import io
import json
import runpy
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from PIL import Image
from product_kit import ORCHARD, ROOT, saved, text_pdf

import afpdf
from afpdf.cli.reference import options_table
from afpdf.isolation.launch import launcher
from afpdf.settings import settings

STAMP = {"kind": "stamp", "page": 1, "box": [0, 0, 9, 9]}
EVERYTHING = ("--set", "output.basic=true", "--set", "extract.image_mode=both")


def schema(name):
    return json.loads((ROOT / "schemas" / f"{name}.schema.json").read_bytes())


def test_extract_returns_facts_text_outline_and_blocks(cli):
    result, article = cli("extract", ORCHARD).result, afpdf.extract(ORCHARD).article

    assert (result["format_version"], result["page_count"], result["text"]) == (2, article.page_count, article.text())
    assert len(result["blocks"]) == len(article.blocks)
    assert (
        [section["title"] for section in result["sections"]] == [section.title for section in article.sections()] != []
    )
    assert all(section["blocks"] for section in result["sections"] if section["text"] and not section["children"])
    assert "basic" not in result and "images" not in result
    assert json.loads(cli("export", "--json", ORCHARD, "-o", "-").stdout) == result


@pytest.mark.parametrize(
    ("mode", "kinds"), [("embedded", {"embedded"}), ("render_pages", {"page"}), ("both", {"embedded", "page"})]
)
def test_images_come_in_base64_without_the_evidence(cli, mode, kinds):
    result = cli("extract", "-", "--set", f"extract.image_mode={mode}", stdin=text_pdf("Apples.", None)).result
    assert {image["kind"] for image in result["images"]} == kinds and "basic" not in result
    for image in result["images"]:
        assert Image.open(io.BytesIO(base64.b64decode(image["data"]))).width == image["width_px"]


def test_a_saved_result_organizes_to_the_same_result_or_under_other_switches(cli, tmp_path):
    first = cli("extract", ORCHARD, *EVERYTHING)
    saved(tmp_path / "event.json", first.stdout.decode().encode("utf-16"))  # as PowerShell redirects it
    cli("export", "--json", ORCHARD, "-o", "bare.json", *EVERYTHING)

    for name in ("event.json", "bare.json"):
        assert cli("organize", name, *EVERYTHING).result == first.result
    lines = cli("organize", "bare.json", "--set", "processing.merge_paragraphs=false").result
    assert len(lines["blocks"]) > len(first.result["blocks"])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda report: report.pop("basic"), "no evidence"),
        (lambda report: report.update(format_version=3), "format_version is 3"),
        (lambda report: report["basic"]["pages"][0].update(styles=[]), "a glyph has no style"),
        (lambda report: report["basic"]["pages"][0]["styles"][0].update(stem_em=-1), "a stem's width"),
        (lambda report: report["basic"]["pages"][0].update(skew=45), "the skew"),
        (lambda report: report["basic"]["pages"][0].update(words=[[[0, 0, 9, 9], 7]]), "confidence"),
        (lambda report: report["basic"]["pages"][0].update(annotations=[STAMP | {"page": 2}]), "another page"),
        (lambda report: report["basic"]["pages"][0].update(annotations=[STAMP | {"box": [1e30] * 4}]), "a position"),
        (lambda report: report["basic"].update(structure=[{"role": "P", "children": [0]}]), "not a tree"),
    ],
)
def test_a_spoiled_result_is_refused_with_its_cause(cli, spoil, cause):
    report = json.loads(afpdf.to_json(afpdf.extract(text_pdf("Apples."))))
    spoil(report)
    error = cli("organize", "-", stdin=json.dumps(report).encode()).error
    assert error["code"] == "invalid_result" and cause in error["message"]


def test_the_schemas_are_current_and_describe_real_output(cli):
    generate = runpy.run_path(str(ROOT / "schemas" / "generate.py"))
    for name in generate["TYPES"]:
        assert schema(name) == json.loads(json.dumps(generate["schema"](name))), "run python schemas/generate.py"
    result = cli("extract", ORCHARD, *EVERYTHING).result
    jsonschema.validate(result, schema("result"))
    jsonschema.validate(result["basic"], schema("evidence"))
    jsonschema.validate(cli("config", "show").result["config"], schema("config"))


def test_validate_passes_our_archive_and_explains_a_broken_one(cli):
    assert cli("validate", "-", stdin=afpdf.to_doclang(ORCHARD)).result["valid"]
    answer = cli("validate", ORCHARD)
    assert (answer.code, answer.error["code"]) == (1, "invalid_archive")
    assert answer.error["problems"][0]["message"] in answer.error["message"]


def test_inspect_draws_the_requested_pages_and_replaces_nothing_unasked(cli):
    command = ("inspect", ORCHARD, "-o", "look", "--pages", "2")
    assert cli(*command).result["images"] == ["look/page-2.png"]
    assert Image.open("look/page-2.png").width >= afpdf.render_page(ORCHARD, 2).width_px
    assert cli(*command).error["code"] == "output_exists"
    assert cli(*command, "--force").code == 0


def test_render_saves_a_region_in_the_format_of_its_name(cli):
    result = cli("render", ORCHARD, "--page", "2", "--box", "0,0,100,50", "-o", "part.png").result
    image = Image.open("part.png")
    assert (image.format, image.size) == ("PNG", (200, 100)) == ("PNG", (result["width_px"], result["height_px"]))


def test_the_engine_is_described_and_proved(cli):
    status = cli("engine", "status").result
    assert status["loads"] and Path(status["library_path"]).is_file() and status["pdfium_version"]
    assert status["memory_limit_enforced"] == (sys.platform == "linux")
    assert cli("engine", "install").result["extracted_text"]


def test_a_broken_engine_is_reported_with_its_repair(cli, tmp_path, monkeypatch, request):
    for package in ("pypdfium2", "pypdfium2_raw"):
        saved(tmp_path / "broken" / f"{package}.py", b"raise ImportError('no library')")
    monkeypatch.syspath_prepend(tmp_path / "broken")
    launcher.stop()
    request.addfinalizer(launcher.stop)

    status = cli("engine", "status").result
    assert not status["loads"] and "no library" in status["problem"]
    assert "--force-reinstall" in cli("engine", "install").error["message"]


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ((), "command is needed"),
        (("export", "a.pdf"), "--doclang"),
        (("export", "--text", "a.pdf", "--output", "a.txt"), "use -o"),
        (("export", "--text", "a.pdf", "--page", "2"), "did you mean --pages"),
        (("export", "--text", "a.pdf", "b.pdf", "-o", "-"), "one document"),
        (("extract", ORCHARD, "--pages", "two"), "1-3,7"),
        (("extract", ORCHARD, "--set", "tabels=false"), "Did you mean processing.tables?"),
        (("extract", ORCHARD, "--set", "images.format=jpg"), "Did you mean jpeg?"),
        (("extract", ORCHARD, "--set", "processing.lists=no"), "Did you mean false?"),
    ],
)
def test_bad_usage_exits_with_2_and_a_way_forward(cli, arguments, hint):
    answer = cli(*arguments)
    assert (answer.code, answer.stdout, answer.error["code"]) == (2, b"", "usage")
    assert hint in answer.error["message"]


def test_the_reference_names_every_command_and_option(cli):
    reference = cli("--docs").stdout.decode()
    assert all(word in reference for word in (*settings(), "## afpdf config unset", "--skip-existing", "examples:"))
    assert options_table() in (ROOT / "docs" / "configuration.md").read_text(), "copy the table from afpdf --docs"
    assert cli("--output", "yaml", "config", "show").stdout.startswith(b"---\n")
    assert cli("--version").result["version"] == afpdf.__version__
    assert cli("skill").stdout.startswith(b"---\nname: agent-first-pdf\n")


@pytest.mark.parametrize("name", ["extract", "outline"])
def test_a_reader_that_hangs_up_gets_no_traceback_and_no_success(name):
    command = [sys.executable, "-m", "afpdf", name, ORCHARD]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 4)

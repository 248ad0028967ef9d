import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pikepdf
import pytest
from PIL import Image
from product_kit import ORCHARD, saved, text_pdf

import afpdf

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes, pipes or terminals")


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


def test_one_file_goes_beside_its_input_and_the_result_accounts_for_each_page(cli, tmp_path):
    source = saved(tmp_path / "v1.2 report.PDF", text_pdf("Apples.", None, ""))
    result = cli("export", "--doclang", source.name).result

    assert (result["output"], result["page_count"], result["pages_processed"]) == ("v1.2 report.dclx", 3, 3)
    assert result["page_statuses"] == {"text": [1], "scanned": [2], "blank": [3]}
    assert any(diagnostic.get("pages") == [2] for diagnostic in result["diagnostics"])
    assert Path(result["output"]).read_bytes() == afpdf.to_doclang(source)


@posix_only
def test_an_existing_file_is_replaced_only_by_force_and_keeps_its_permissions(cli, tmp_path):
    old = saved(tmp_path / "out.txt", b"old")
    old.chmod(0o600)
    command = ("export", "--text", "-", "-o", old)

    assert cli(*command, stdin=text_pdf("New.")).error["code"] == "output_exists"
    assert cli(*command, "--force", stdin=b"no PDF").error["code"] == "not_a_pdf"
    assert (old.read_bytes(), files(tmp_path)) == (b"old", ["out.txt"])
    assert cli(*command, "--force", stdin=text_pdf("New.")).code == 0
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"New.\n", 0o600)


@posix_only
def test_neither_the_input_nor_a_special_file_is_ever_replaced(cli, tmp_path):
    source = saved(tmp_path / "a.pdf", pdf := text_pdf("Apples."))
    os.mkfifo(pipe := tmp_path / "pipe")
    for output in (source, pipe, source / "below.txt"):
        assert cli("export", "--text", source, "-o", output, "--force").error["code"] == "output_failed"
    assert source.read_bytes() == pdf and pipe.is_fifo()
    (link := tmp_path / "link.txt").symlink_to("elsewhere.txt")
    assert cli("export", "--text", source, "-o", link).error["code"] == "output_exists"


def test_a_write_that_fails_midway_leaves_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")
    old = saved(tmp_path / "a.dclx", b"old")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "afpdf", "export", "--doclang", ORCHARD, "-o", old, "--force"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
    )
    assert (done.returncode, json.loads(done.stderr)["error"]["code"]) == (1, "output_failed")
    assert (old.read_bytes(), files(tmp_path)) == (b"old", ["a.dclx"])


def test_standard_streams_carry_the_raw_document_and_warnings_stay_apart(cli):
    answer = cli("export", "--text", "-", "-o", "-", stdin=text_pdf("Café.", None))
    assert (answer.code, answer.stdout) == (0, "Café.\n".encode())
    assert "2" in [json.loads(line)["log"]["pages"] for line in answer.stderr.splitlines()]
    assert cli("export", "--doclang", ORCHARD, "-o", "-").stdout == afpdf.to_doclang(ORCHARD)


def test_markdown_has_page_markers_and_image_files_on_request(cli):
    cli("export", "--markdown", ORCHARD, "-o", "plain.md")
    assert Path("plain.md").read_text() == afpdf.to_markdown(afpdf.extract(ORCHARD).article)
    assert files(".") == ["plain.md"]

    switches = ("--set", "output.image_files=true", "--set", "output.page_markers=true")
    cli("export", "--markdown", ORCHARD, "-o", "out/my (notes).md", *switches)
    markdown = Path("out/my (notes).md").read_text()
    links = re.findall(r"!\[.*?\]\((.*?)\)", markdown)
    assert links and all(Image.open(Path("out", unquote(link))).width > 10 for link in links)
    assert "page 2" in markdown


def test_a_folder_is_mirrored_and_a_bad_file_stops_nothing(cli, tmp_path):
    for name in ("a.pdf", "deep/er/b.PDF", "deep/._b.pdf", "notes.txt"):
        saved(tmp_path / "in" / name, text_pdf("Apples."))
    saved(tmp_path / "in" / "bad.pdf", b"<html>")
    answer = cli("export", "--doclang", "in", "-o", "out")

    assert (answer.code, answer.stdout, files("out")) == (3, b"", ["a.dclx", "deep/er/b.dclx"])
    assert answer.error["result"]["counts"] == {"complete": 2, "partial": 0, "failed": 1, "skipped": 0}
    assert answer.error["result"]["documents"][1]["error"]["code"] == "not_a_pdf"

    saved(tmp_path / "in" / "bad.pdf", text_pdf("Mended."))
    resumed = cli("export", "--doclang", "in", "-o", "out", "--skip-existing").result
    assert [entry["status"] for entry in resumed["documents"]] == ["skipped", "complete", "skipped"]
    again = cli("export", "--doclang", "in", "-o", "out")
    assert (again.code, again.error["code"]) == (1, "output_exists")


def test_two_inputs_never_share_an_output(cli, tmp_path):
    names = ["x/a.pdf", "y/a.pdf", "y/A.pdf", "y/a-2.pdf"]
    for number, name in enumerate(names):
        saved(tmp_path / name, text_pdf(f"Basket {number}."))
    documents = cli("export", names[0], "--text", *names[1:], names[0], "-o", "out").result["documents"]

    assert [entry["output"] for entry in documents] == ["out/a.txt", "out/a-3.txt", "out/A-4.txt", "out/a-2.txt"]
    assert [Path(entry["output"]).read_text() for entry in documents] == [f"Basket {n}.\n" for n in range(4)]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_stays_data(cli, tmp_path):
    name = os.fsdecode(b"caf\xe9 \x1b[2J\xc2\x9b<&>")
    saved(tmp_path / "in" / f"{name}.pdf", text_pdf("Apples."))
    answer = cli("export", "--doclang", "in", "--output", "plain")

    assert answer.code == 0 and not re.search("[\x1b\x9b]", answer.stdout.decode())
    assert "source.pdf" in zipfile.ZipFile(f"in/{name}.dclx").namelist()
    assert cli("validate", f"in/{name}.dclx").result["valid"]


def test_a_password_comes_from_a_flag_or_the_environment_and_is_never_echoed(cli, tmp_path, monkeypatch):
    saved(tmp_path / "a.pdf", text_pdf("Locked.", encryption=pikepdf.Encryption(user="quince", owner="keeper")))
    command = ("export", "--text", "a.pdf", "-o", "-")

    assert cli(*command).error["code"] == "password_required"
    assert cli(*command, "--password-secret", "quince").stdout == b"Locked.\n"
    for slip in (
        (*command, "--password", "medlar"),
        (*command, "--pasword", "medlar"),
        (*command, "--pasword=medlar"),
        (*command, "--set", "password=medlar"),
        ("--password", "medlar", *command),
        ("config", "set", "password", "medlar"),
    ):
        answer = cli(*slip)
        assert answer.code and b"medlar" not in answer.stdout + answer.stderr
    monkeypatch.setenv("AFPDF_PASSWORD_SECRET", "quince")
    assert cli(*command).stdout == b"Locked.\n"


@posix_only
def test_a_terminal_is_asked_for_the_password_and_shown_a_bar(tmp_path):
    source = saved(tmp_path / "a.pdf", text_pdf("Locked.", encryption=pikepdf.Encryption(user="quince", owner="x")))
    script = "import afpdf.cli, afpdf.cli.progress as bar; bar.BAR_AFTER_S = 0; afpdf.cli.run()"
    ours, theirs = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", script, "export", "--text", source],
        preexec_fn=lambda: os.login_tty(theirs),
        env=os.environ | {"TERM": "xterm"},
    ):
        os.close(theirs)
        screen = b""
        while b"Password: " not in screen:
            screen += os.read(ours, 1000)
        os.write(ours, b"quince\n")
        while b"duration_ms" not in screen:
            screen += os.read(ours, 1000)
    os.close(ours)

    assert source.with_suffix(".txt").read_text() == "Locked.\n"
    assert b"1/1" in screen and b"quince" not in screen


def test_progress_events_come_on_request_before_the_result(cli):
    command = ("export", "--text", "-", "-o", "a.txt", "--log", "progress", "--output-to", "stdout")
    events = list(map(json.loads, cli(*command, stdin=text_pdf("Apples.", "Pears.")).stdout.splitlines()))
    assert [event["kind"] for event in events] == ["progress", "progress", "result"]
    assert events[1]["progress"]["done"] == events[1]["progress"]["total"] == 2

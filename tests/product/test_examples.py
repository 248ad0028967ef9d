import asyncio
import json
import re
import runpy
from pathlib import Path

from product_kit import ORCHARD, ROOT, saved, text_pdf


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))


def test_a_regulations_articles_are_printed_in_order_with_their_pages(capsys):
    example("regulation_articles")["main"](ROOT / "examples" / "regulation.pdf")
    found = re.findall(r"^== Article (\d+).* \(pages? (\d+).*\)\n.+", capsys.readouterr().out, re.MULTILINE)
    numbers, pages = zip(*[map(int, match) for match in found], strict=True)

    assert numbers == tuple(range(1, len(numbers) + 1)) and len(numbers) > 3
    assert list(pages) == sorted(pages) and pages[0] == 1 < pages[-1]


def test_docling_chunks_know_their_file_headings_and_pages(capsys):
    example("docling_chunks")["main"](ORCHARD.parent)
    chunks = list(map(json.loads, capsys.readouterr().out.splitlines()))

    assert all(chunk["text"] and chunk["pages"] for chunk in chunks)
    assert {chunk["file"] for chunk in chunks} == {path.name for path in ORCHARD.parent.glob("*.pdf")}
    assert {page for chunk in chunks for page in chunk["pages"]} >= {1, 2}
    assert len({tuple(chunk["headings"]) for chunk in chunks}) > 2


def test_each_table_is_saved_from_a_dataframe(tmp_path):
    example("tables_to_csv")["main"](ORCHARD, tmp_path)

    lines = (tmp_path / "table-1.csv").read_text(encoding="utf-8").splitlines()
    assert lines[:2] == ["Terrace,Dawn (°C),Set before,Set after", "Top,2.4,23,24"]


def test_the_service_answers_good_and_bad_uploads_at_once():
    app = example("service")["app"]

    async def post(body):
        sent, messages = asyncio.Queue(), asyncio.Queue()
        messages.put_nowait({"body": body[:10], "more_body": True})
        messages.put_nowait({"body": body[10:]})
        await app({"type": "http"}, messages.get, sent.put)
        return sent.get_nowait()["status"], json.loads(sent.get_nowait()["body"])

    async def both():
        return await asyncio.gather(post(text_pdf("Apples.", None)), post(b"<html>Sign in</html>"))

    (good_status, good), (bad_status, bad) = asyncio.run(both())
    assert (good_status, good["pages_without_text"]) == (200, [2]) and "Apples." in good["markdown"]
    assert (bad_status, bad["code"]) == (422, "not_a_pdf")


def test_comparing_runs_explains_each_change(cli, tmp_path, capfdbinary):
    compare = example("compare_runs")["main"]
    saved(tmp_path / "in" / "same.pdf", text_pdf("Apples."))
    saved(tmp_path / "in" / "edited.pdf", text_pdf("Pears."))
    cli("export", "--json", "in", "-o", "before")
    saved(tmp_path / "in" / "edited.pdf", text_pdf("Plums."))
    saved(tmp_path / "in" / "new.pdf", text_pdf("Figs."))
    cli("export", "--json", "in", "-o", "after")

    assert (compare(Path("before"), Path("before")), compare(Path("before"), Path("after"))) == (0, 1)
    report = capfdbinary.readouterr().out.decode()
    assert "blocks: wording changed\n    - paragraph on page 1: Pears.\n    + paragraph on page 1: Plums." in report
    assert "new.json\n  no result in before" in report and "same.json" not in report

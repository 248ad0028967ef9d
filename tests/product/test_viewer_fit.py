"""Archives stay inside the viewer's limits, which are shrunk here so that small documents meet them."""

import io
import zipfile

import pytest
from pdfs import Document
from product_kit import noise, text_pdf

from afpdf.pipeline.messages import Input, Job
from afpdf.pipeline.run import JobRunner
from afpdf.render.doclang import limits
from afpdf.settings import resolve


def export(pdf, options=None):
    run = JobRunner(Job("doclang", Input("a.pdf", pdf), resolve(options)))
    diagnostics = {diagnostic.code: diagnostic.pages for diagnostic in run.in_process().diagnostics}
    return {part.filename: part.file_size for part in zipfile.ZipFile(io.BytesIO(run.output())).infolist()}, diagnostics


def page_images(parts):
    return [name for name in parts if name.startswith("pages/")]


@pytest.mark.parametrize("heavy", [range(12), [2, 4, 6]], ids=["all pages", "pages that the sample misses"])
def test_page_images_are_lowered_to_fit(monkeypatch, heavy):
    document, picture = Document(), noise(1, (200, 200))
    for number in range(1, 13):
        page = document.page(300, 300)
        if number in heavy:
            picture = page.image((0, 0, 300, 300), picture)
    pdf, options = document.to_bytes(), {"processing.place_images": False, "doclang.source": False}
    budget = sum(export(pdf, options)[0].values()) * 3 // 4
    monkeypatch.setattr(limits, "VIEWER_MAX_BYTES", budget)

    parts, diagnostics = export(pdf, options)
    assert sum(parts.values()) <= budget and len(page_images(parts)) == 12
    assert "images_lowered" in diagnostics and "viewer_limit" not in diagnostics
    parts, diagnostics = export(pdf, options | {"doclang.fit_viewer": False})
    assert sum(parts.values()) > budget and "viewer_limit" in diagnostics


def test_images_beyond_the_count_of_parts_are_left_out_and_named(monkeypatch):
    monkeypatch.setattr(limits, "VIEWER_MAX_PARTS", 7)
    parts, diagnostics = export(text_pdf("Apples.", "Pears.", "Plums.", "Figs."))
    assert (len(parts), diagnostics["images_omitted"]) == (7, (3, 4))


def test_a_source_too_large_for_the_viewer_is_left_out_unless_asked_for(monkeypatch):
    monkeypatch.setattr(limits, "VIEWER_MAX_PART_BYTES", 100_000)
    pdf = text_pdf("Apples.") + b"%" * 100_000
    parts, diagnostics = export(pdf)
    assert "source.pdf" not in parts and "source_omitted" in diagnostics
    monkeypatch.setattr(limits, "VIEWER_MAX_BYTES", 100_000)
    parts, diagnostics = export(pdf, {"doclang.source": True})
    assert "source.pdf" in parts and page_images(parts) and "images_lowered" not in diagnostics

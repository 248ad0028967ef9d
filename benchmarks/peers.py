"""Convert PDFs with another tool: `python peers.py TOOL OUT PDF...`, in an environment with `requirements.txt`."""

import sys
from pathlib import Path

DPI = 144


def pdf_inspector():
    from pdf_inspector import process_pdf

    return lambda pdf, out: (out / "text.md").write_text(process_pdf(pdf).markdown or "", encoding="utf-8")


def liteparse(*, screenshots=False):
    from liteparse import LiteParse

    parser = LiteParse(
        ocr_enabled=False,
        output_format="markdown",
        dpi=DPI,
        quiet=True,
        max_pages=100_000,
        extract_screenshots=screenshots,
    )

    def convert(pdf, out):
        result = parser.parse(pdf)
        (out / "text.md").write_text(result.text, encoding="utf-8")
        for shot in result.screenshots:
            (out / f"{shot.page_num}.png").write_bytes(shot.image_bytes)

    return convert


def docling():
    from docling.datamodel.base_models import InputFormat
    from docling.datamodel.pipeline_options import NativePdfPipelineOptions
    from docling.document_converter import DocumentConverter, NativePdfFormatOption

    options = NativePdfPipelineOptions(generate_page_images=True, images_scale=DPI / 72)
    converter = DocumentConverter(format_options={InputFormat.PDF: NativePdfFormatOption(pipeline_options=options)})
    return lambda pdf, out: converter.convert(pdf).document.save_as_doclang_archive(out / "document.dclx")


TOOLS = {
    "pdf-inspector": pdf_inspector,
    "LiteParse": liteparse,
    "LiteParse with screenshots": lambda: liteparse(screenshots=True),
    "Docling native": docling,
}

if __name__ == "__main__":
    tool, out, *pdfs = sys.argv[1:]
    convert = TOOLS[tool]()
    for number, pdf in enumerate(pdfs):
        folder = Path(out, str(number))
        folder.mkdir()
        convert(pdf, folder)

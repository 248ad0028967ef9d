"""Time each of afpdf's interfaces on each given PDF: `python benchmarks/interfaces.py PDF...`.

Figures are wall milliseconds, the best of three. Commands are whole processes; calls are made from a warm one.
"""

import contextlib
import sys
import tempfile
import timeit
import warnings
from pathlib import Path

from measure import AFPDF, measure, print_header, print_row

import afpdf

ROUNDS = 3


def interfaces(pdf, scratch):
    result = afpdf.extract(pdf)
    middle = result.page_count // 2 + 1
    sections = [section.id for root in result.article.sections() for section in root.walk()]
    section = ("--section", sections[len(sections) // 2]) if sections else ()
    (scratch / "saved.json").write_bytes(afpdf.to_json(result))

    text = ("export", "--text", pdf, "-o", scratch / "out.txt", "--force")

    def command(*arguments):
        return lambda: measure([AFPDF, *arguments])

    def two_pages():
        with contextlib.suppress(afpdf.NoTextLayerError):
            afpdf.extract_text(pdf, [middle, middle + 1])

    return {
        "afpdf export --doclang": command("export", "--doclang", pdf, "-o", scratch / "out.dclx", "--force"),
        "afpdf export --markdown": command("export", "--markdown", pdf, "-o", scratch / "out.md", "--force"),
        "afpdf export --text": command(*text),
        "afpdf export --text --section": command(*text, *section),
        "afpdf outline": command("outline", pdf),
        "afpdf extract": command("extract", pdf),
        "afpdf extract, evidence and images": command(
            "extract", pdf, "--set", "output.basic=true", "--set", "extract.image_mode=both"
        ),
        "afpdf organize": command("organize", scratch / "saved.json"),
        "afpdf validate": command("validate", scratch / "out.dclx"),
        "afpdf inspect": command("inspect", pdf, "-o", scratch / "look", "--force"),
        "extract()": lambda: afpdf.extract(pdf),
        "extract(), one page": lambda: afpdf.extract(pdf, pages=middle),
        "extract_in_process()": lambda: afpdf.extract_in_process(pdf),
        "extract_in_process(), one page": lambda: afpdf.extract_in_process(pdf, pages=middle),
        "extract_text(), two pages": two_pages,
        "organize()": lambda: afpdf.organize(result.basic),
        "to_doclang()": lambda: afpdf.to_doclang(pdf),
    }


def main(pdfs):
    warnings.simplefilter("ignore", afpdf.PartialResultWarning)
    rows = {}
    for pdf in pdfs:
        with tempfile.TemporaryDirectory() as scratch:
            for name, run in interfaces(pdf, Path(scratch)).items():
                best_s = min(timeit.repeat(run, "import gc; gc.enable()", number=1, repeat=ROUNDS))
                rows.setdefault(name, []).append(round(1000 * best_s))
    print_header("Interface", *(f"{pdf.stem}, {afpdf.extract(pdf, pages=1).page_count} pages" for pdf in pdfs))
    for name, times in rows.items():
        print_row(f"`{name}`", *times)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])) or sys.exit(__doc__))

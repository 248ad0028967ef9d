"""List the pages that cost afpdf most, beside PDFium's own time: `python benchmarks/slow_pages.py FOLDER...`.

Each page is read and organized alone, without its image. PDFium's time is that of loading the page and its text.
"""

import gc
import sys
import time
from pathlib import Path

import pypdfium2
from measure import print_header, print_row

import afpdf
from afpdf.batch import find_pdfs
from afpdf.engine.document import PdfDocument
from afpdf.pipeline.service import preload

LISTED = 10
NOTICEABLE_MS = 20  # a quicker page may have any ratio: the fixed cost of organizing a document is most of it


def cpu_ms(action, *arguments):
    started = time.process_time()
    value = action(*arguments)
    return 1000 * (time.process_time() - started), value


def load_text(pdf, number):
    page = pdf[number - 1]
    page.get_textpage().close()
    page.close()


def timed_pages(path):
    with PdfDocument(path) as document, pypdfium2.PdfDocument(path) as pdf:
        for number in range(1, document.page_count + 1):
            reading, (page, _) = cpu_ms(document.read_page, number, None)
            organizing, _ = cpu_ms(afpdf.organize, afpdf.Evidence(document.page_count, (page,)))
            yield reading + organizing, reading, cpu_ms(load_text, pdf, number)[0], f"{path.stem}, page {number}"


def main(folders):
    preload(everything=True)  # as for a worker, so that no page pays for an import
    gc.disable()  # nor for the garbage of all those before it
    pages = []
    for path in (path for folder in folders for path in find_pdfs(folder)):
        try:
            pages += timed_pages(path)
            gc.collect()
        except afpdf.AfpdfError as error:
            print(f"{path}: {error.code}", file=sys.stderr)
    noticeable = [page for page in pages if page[0] > NOTICEABLE_MS]
    for title, key in (("Slowest", lambda page: page[0]), ("Highest ratio", lambda page: page[0] / page[2])):
        print_header(title, "Read ms", "Organize ms", "PDFium ms", "Ratio")
        for total, reading, native, name in sorted(noticeable, key=key, reverse=True)[:LISTED]:
            print_row(name, f"{reading:.0f}", f"{total - reading:.0f}", f"{native:.1f}", f"{total / native:.1f}")
        print()


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])) or sys.exit(__doc__))

"""Time and memory as a document grows: `python benchmarks/scaling.py PDF` repeats its pages to each length."""

import itertools
import sys
import tempfile
from pathlib import Path

import pikepdf
from measure import AFPDF, MB, measure, print_header, print_row

LENGTHS = (500, 5000)


def lengthen(source, pages, path):
    with pikepdf.open(source) as original, pikepdf.new() as pdf:
        for page in itertools.islice(itertools.cycle(original.pages), pages):
            pdf.pages.append(page)
        pdf.save(path)


def main(source):
    print_header("Pages", "Page images", "Wall ms a page", "CPU ms a page", "Peak MB", "Archive MB")
    with tempfile.TemporaryDirectory() as scratch:
        pdf, archive = Path(scratch, "long.pdf"), Path(scratch, "long.dclx")
        for pages in LENGTHS:
            lengthen(source, pages, pdf)
            for images in ("true", "false"):
                switches = ("--set", f"doclang.page_images={images}", "--set", "doclang.fit_viewer=false")
                cost = measure([AFPDF, "export", "--doclang", pdf, "--force", *switches])
                times = (f"{1000 * seconds / pages:.1f}" for seconds in (cost.wall_s, cost.cpu_s))
                sizes = (f"{size / MB:.0f}" for size in (cost.peak_bytes, archive.stat().st_size))
                print_row(f"{pages:,}", "yes" if images == "true" else "no", *times, *sizes)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__))

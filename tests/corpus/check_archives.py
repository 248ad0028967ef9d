"""Check that every PDF of the corpus exports to an archive that the official validator and Docling accept.

Usage: python tests/corpus/check_archives.py SHARED [SET ...]
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pypdfium2

sys.path.insert(0, str(Path(__file__).parents[1]))

import archives

import afpdf
from afpdf.render.doclang.validation import validate_archive

PASSWORDS = {"encrypted-libreoffice": "openpassword", "encrypted-aes256-r6": "foo"}
# Schematron's time grows with the cube of a table's size: 0.3 s for 100 located cells, 4 s for 250.
# A document gets it when all its tables together cost no more than one of this many cells.
SCHEMATRON_CELLS = 130


def check(path):
    """Whether Schematron ran, and what is wrong, if anything."""
    password = PASSWORDS.get(path.stem)
    schematron = False
    try:
        archive = afpdf.to_doclang(path, password=password)
        grids = archives.xpath(archive, "//d:table | //d:index")
        schematron = sum((len(grid) / 5) ** 3 for grid in grids) <= SCHEMATRON_CELLS**3
        archives.validate(archive, schematron=schematron)
        if problems := validate_archive(archive):
            return schematron, str(problems[0])
        with pypdfium2.PdfDocument(path, password) as pdf:
            page_count = len(pdf)
        document = archives.load(archive)
    except Exception as error:
        return schematron, f"{type(error).__name__}: {error}"
    pages = document.pages.values()
    pictured = sum(page.image is not None for page in pages)
    if (len(pages), pictured) != (page_count, page_count):
        return schematron, f"{page_count} pages, but Docling reads {len(pages)} with {pictured} images"
    lost = lost_letters(archive, document)
    return schematron, f"Docling loses {lost.total()} letters of the markup" if lost else None


def lost_letters(archive, document):
    written = archives.xpath(archive, "//text()[not(ancestor::d:head or ancestor::d:description)]")
    read = [item.text + getattr(item, "marker", "") for item in document.texts]
    read += [cell.text for table in document.tables for cell in table.data.table_cells]
    return Counter(filter(str.isalnum, "".join(written))) - Counter("".join(read))


def main(shared, *sets):
    paths = sorted(path for path in Path(shared, "corpus").rglob("*.pdf") if not sets or path.parent.name in sets)
    started, failures, with_schematron = time.monotonic(), 0, 0
    with ProcessPoolExecutor(2) as pool:  # Docling holds every page image, so more would need gigabytes each
        for path, (schematron, fault) in zip(paths, pool.map(check, paths), strict=True):
            with_schematron += schematron
            if fault:
                failures += 1
                print(f"FAILED {path.parent.name}/{path.name}: {fault[:500]}", flush=True)
    seconds = time.monotonic() - started
    print(
        f"{len(paths) - failures} of {len(paths)} archives pass ({with_schematron} with Schematron) in {seconds:.0f} s"
    )
    return 1 if failures or not paths else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

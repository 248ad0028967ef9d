"""Rebuild every PDF in groundtruth/pdf, and the copies in examples/: `python groundtruth/build.py`."""

import shutil
import sys
import tempfile
from pathlib import Path

import typst

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent / "tests"), str(HERE / "source")]

import drawn  # noqa: E402

TIMESTAMP = 1_767_225_600  # 1 January 2026, so that a rebuild gives the same bytes
EXAMPLES = ("orchard.pdf", "regulation.pdf")


def documents():
    """The name and bytes of each PDF."""
    with tempfile.TemporaryDirectory() as folder:
        for name, image in drawn.pictures().items():
            image.save(Path(folder, name))
        for source in sorted((HERE / "source").glob("*.typ")):
            copy = shutil.copy(source, folder)
            for suffix, tags in ((".pdf", False), ("-tagged.pdf", True)):
                pdf = typst.compile(copy, ignore_system_fonts=True, timestamp=TIMESTAMP, pdf_tags=tags)
                yield source.stem + suffix, pdf
    yield "form.pdf", drawn.form()
    yield "scan.pdf", drawn.scan()


if __name__ == "__main__":
    for name, data in documents():
        (HERE / "pdf" / name).write_bytes(data)
    for name in EXAMPLES:
        shutil.copyfile(HERE / "pdf" / name, HERE.parent / "examples" / name)

"""On PYTHONPATH, this makes a worker really crash, hang or run out of memory on a page whose text says so."""

import ctypes
import os
import time
from pathlib import Path


def misbehave(text):
    if "CRASH" in text:
        ctypes.string_at(8)
    if "HANG" in text or "DOZE" in text:
        Path(os.environ["AFPDF_TEST_FOLDER"], "hanging").touch()
        if "HANG" in text:
            ctypes.PyDLL(None).sleep(600)  # holds the interpreter's lock, as stuck native code may
        time.sleep(600)
    if "HOG" in text:
        hoard = []
        try:
            while True:
                hoard.append(b"x" * (16 << 20))
        except MemoryError:
            if "ABORT" in text:
                os.abort()  # as PDFium does when an allocation fails
            raise


def install():
    from afpdf.engine.document import PdfDocument

    read_page, evidence = PdfDocument.read_page, PdfDocument.evidence

    def faulty_read_page(self, *arguments):
        page, picture = read_page(self, *arguments)
        misbehave(page.glyphs.text)
        return page, picture

    def faulty_evidence(self, pages):
        if any("DOOM" in page.glyphs.text for page in pages):
            misbehave("CRASH")
        return evidence(self, pages)

    PdfDocument.read_page, PdfDocument.evidence = faulty_read_page, faulty_evidence


os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the command line forks, so it must have one thread
install()

"""Documents and process checks that the tests of the SDK and the command line share."""

import contextlib
import random
import time
from pathlib import Path

import psutil
from pdfs import Document
from PIL import Image

ROOT = Path(__file__).parents[2]
ORCHARD = ROOT / "examples" / "orchard.pdf"


def text_pdf(*pages, **save_options):
    """A page for each text. None makes a scanned page, and an empty text a blank one."""
    document = Document()
    for number, text in enumerate(pages):
        page = document.page()
        if text is None:
            page.image((0, 0, 612, 792), noise(number, (306, 396)).convert("L"))
        elif text:
            page.text(72, 200 + 25 * (number % 16), text)
    return document.to_bytes(**save_options)


def noise(seed, size=(40, 30)):
    return Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1]))


def saved(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def processes(folder):
    """Living processes, other than this one, that were started under the `faults` fixture of `folder`."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get("AFPDF_TEST_FOLDER") == str(folder) and process != psutil.Process():
                found.append(process)
    return found


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()

"""Scans of our own pages, bare or with an OCR layer as poor as real ones."""

import math
import shutil

import pypdfium2 as pdfium
import pytest
from pdfs import Document, width_of
from PIL import Image, ImageFilter

from afpdf.engine.ocr.installation import describe_tesseract

LANGUAGES = describe_tesseract().get("languages", []) if shutil.which("tesseract") else []


def needs_tesseract(language="eng"):
    package = f"tesseract-ocr-{language.replace('_', '-')}"
    return pytest.mark.skipif(language not in LANGUAGES, reason=f"needs Tesseract 5 with {package}")


def picture_of(pdf, *, skew=0.0, dpi=300):
    """The first page as a scanner sees it, turned clockwise by `skew` degrees."""
    image = pdfium.PdfDocument(pdf)[0].render(dpi / 72, grayscale=True).to_pil()
    image = image.rotate(-skew, Image.Resampling.BILINEAR, fillcolor=255).filter(ImageFilter.GaussianBlur(0.6))
    return image.point(lambda tone: 25 + tone * 215 // 255)


def scan_page(document, image, dpi=300):
    width, height = (side * 72 / dpi for side in image.size)
    page = document.page(width, height)
    page.image((0, 0, width, height), image)
    return page


def scan(*images, dpi=300):
    document = Document()
    for image in images:
        scan_page(document, image, dpi)
    return document.to_bytes()


class Original:
    """A page that remembers its words, so that its scan can get a layer."""

    def __init__(self, width=420, height=320):
        self.document = Document()
        self.page = self.document.page(width, height)
        self.words = []

    def text(self, x, y, text, *, size=10, font="Times-Roman", read_as=None, **look):
        """`read_as` is what the layer says instead, word for word. An underscore is a word that it lacks."""
        self.page.text(x, y, text, size=size, font=font, **look)
        for word, read in zip(text.split(), (read_as or text).split(), strict=True):
            if read != "_":
                self.words.append((x, y, read, width_of(word, size, font), size))
            x += width_of(word + " ", size, font)
        return x

    def lines(self, x, y, lines, **style):
        for row, line in enumerate(lines):
            self.text(x, y + 12 * row, line, **style)

    def picture(self, **scanner):
        return picture_of(self.document.to_bytes(), **scanner)

    def turned(self, x, y, skew):
        cos, sin = math.cos(math.radians(skew)), math.sin(math.radians(skew))
        x, y = x - self.page.width / 2, y - self.page.height / 2
        return self.page.width / 2 + x * cos - y * sin, self.page.height / 2 + x * sin + y * cos

    def with_layer(self, skew=0.0, *, stretch=1.0):
        """The layer has one font, sizes that are off by up to a fifth, and words that sink by their descenders."""
        document = Document()
        page = scan_page(document, self.picture(skew=skew))
        for number, (x, y, word, width, size) in enumerate(self.words):
            guess = size * (0.85, 1.2, 1.0)[number % 3]
            x, y = self.turned(x, y + 0.2 * size * any(letter in word for letter in "gpqy"), skew)
            page.raw(f"{100 * stretch * width / width_of(word, guess):.2f} Tz")
            page.text(x, y, word + " ", size=guess, mode=3)
        return document.to_bytes()


LEFT = [
    "The old orchard lies behind the mill and",
    "holds about two hundred trees that the",
    "family planted after the flood had taken",
    "the fields beside the river, and that still",
    "bear fruit in all but the coldest years.",
]
RIGHT = [
    "Picking starts in the middle of August and",
    "lasts until the first frost, when the late",
    "pears are brought down to the cellar and",
    "laid on shelves that the keeper built from",
    "the boards of an abandoned boat.",
]


def two_columns():
    original = Original()
    original.text(30, 60, "The Orchard", font="Times-Bold")
    original.lines(30, 78, LEFT)
    original.text(225, 60, "The Harvest", font="Times-Bold")
    original.lines(225, 78, RIGHT)
    return original


TWO_COLUMNS = ["The Orchard", " ".join(LEFT), "The Harvest", " ".join(RIGHT)]

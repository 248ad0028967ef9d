import hashlib
import sys
import tempfile

import pytest
from docling_core.transforms.chunker import HierarchicalChunker, HybridChunker
from docling_core.transforms.chunker.tokenizer.base import BaseTokenizer
from docling_core.types.doc import DoclingDocument
from product_kit import ORCHARD

import afpdf


class Words(BaseTokenizer):
    def count_tokens(self, text):
        return len(text.split())

    def get_max_tokens(self):
        return 200

    def get_tokenizer(self):
        return self.count_tokens


@pytest.fixture(scope="module")
def document():
    return afpdf.to_docling(ORCHARD)


def test_it_has_an_origin_and_every_text_with_its_box(document):
    digest = int(hashlib.sha256(ORCHARD.read_bytes()).hexdigest()[-16:], 16)
    assert (document.name, document.origin.filename, document.origin.binary_hash) == ("orchard", "orchard.pdf", digest)
    assert len(document.texts) > 20 and all(item.text and item.prov for item in document.texts)


@pytest.mark.parametrize("chunker", [HierarchicalChunker(), HybridChunker(tokenizer=Words())])
def test_chunks_hold_each_paragraph_without_markup(document, chunker):
    chunks = list(chunker.chunk(document))
    words = " ".join(" ".join(chunk.text for chunk in chunks).split())
    paragraphs = [x for x in document.texts if x.label == "text" and x.parent.cref == "#/body"]
    assert paragraphs and all(x.text in words for x in paragraphs if x.content_layer == "body")
    assert "#page=" not in words and "**" not in words
    assert all(chunk.meta.origin == document.origin for chunk in chunks) and chunks[-1].meta.headings


def test_a_table_becomes_a_dataframe_under_its_headers(document):
    [table, *_] = (block for block in afpdf.extract(ORCHARD).article.blocks if hasattr(block, "cells"))
    frame = document.tables[0].export_to_dataframe(document)
    assert frame.shape[1] == table.columns and frame.iloc[-1, -1] == table.cells[-1].text
    assert table.cells[0].text in frame.columns[0]


def test_pictures_need_no_files_and_none_are_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    made = afpdf.to_docling(ORCHARD.read_bytes(), {"doclang.page_images": True}, name="pears.pdf")
    copy = DoclingDocument.model_validate_json(made.model_dump_json())
    assert copy.pictures[0].image.pil_image.width > 50 and copy.pages[1].image.pil_image.width > 500
    assert copy.origin.filename == "pears.pdf" and not list(tmp_path.iterdir())


def test_without_docling_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "docling_core.types.doc", None)
    with pytest.raises(afpdf.UsageError, match=r"afpdf\[docling\]"):
        afpdf.to_docling(ORCHARD)

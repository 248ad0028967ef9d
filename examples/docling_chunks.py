"""Load an archive in Docling and print chunks with their headings, pages and boxes, one JSON object to a line.

    python examples/docling_chunks.py examples/orchard.pdf

Needs docling-core 2.108 or later. Its own chunkers take the same `document`, and need its `chunking` extra.
"""

import json
import sys
import tempfile
from pathlib import Path

from docling_core.transforms.serializer.markdown import MarkdownDocSerializer
from docling_core.types.doc import DoclingDocument, SectionHeaderItem, TitleItem

import afpdf

CHUNK_CHARACTERS = 1500


def chunks(document):
    """Whole blocks under one heading, up to about `CHUNK_CHARACTERS`."""
    headings, chunk = {}, None
    for part in MarkdownDocSerializer(doc=document).get_parts():
        items = [span.item for span in part.spans]
        is_heading = bool(items) and isinstance(items[0], TitleItem | SectionHeaderItem)
        if chunk and (is_heading or len(chunk["text"]) + len(part.text) > CHUNK_CHARACTERS):
            yield chunk
            chunk = None
        if is_heading:
            level = getattr(items[0], "level", 0)
            headings = {key: text for key, text in headings.items() if key < level} | {level: items[0].text}
        elif part.text:
            chunk = chunk or {"headings": list(headings.values()), "text": "", "sources": []}
            chunk["text"] = f"{chunk['text']}\n\n{part.text}".lstrip()
            places = [place for item in items for place in item.prov]
            chunk["sources"] += [{"page": place.page_no, "box": place.bbox.as_tuple()} for place in places]
    if chunk:
        yield chunk


def main(path):
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "document.dclx")
        archive.write_bytes(afpdf.to_doclang(path))
        for chunk in chunks(DoclingDocument.load_from_doclang_archive(archive)):
            print(json.dumps(chunk))


if __name__ == "__main__":
    main(sys.argv[1])

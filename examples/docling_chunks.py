"""Print Docling's chunks of each PDF in a folder, with file, heading path and pages: one JSON object to a line.

    python examples/docling_chunks.py examples/

Needs afpdf[docling] and docling-core[chunking]. `HybridChunker` takes the same document.
"""

import json
import sys
from pathlib import Path

from docling_core.transforms.chunker import HierarchicalChunker

import afpdf


def main(folder):
    for path in sorted(Path(folder).rglob("*.pdf")):
        try:
            document = afpdf.to_docling(path)
        except afpdf.AfpdfError as error:
            print(f"{path}: {error}", file=sys.stderr)
            continue
        for chunk in HierarchicalChunker().chunk(document):
            pages = sorted({place.page_no for item in chunk.meta.doc_items for place in item.prov})
            where = {"file": chunk.meta.origin.filename, "headings": chunk.meta.headings or [], "pages": pages}
            print(json.dumps(where | {"text": chunk.text}))


if __name__ == "__main__":
    main(sys.argv[1])

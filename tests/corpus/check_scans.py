"""Fail when scans of two documents, bare or with an OCR layer, score below the floors. Needs Tesseract.

    python tests/corpus/check_scans.py PATH_TO_SHARED

The whole sets take minutes: `python PATH_TO_SHARED/tools/score.py OUT layers scans --export`.
"""

import json
import sys
import tempfile
from pathlib import Path

from check_scores import run_tool

# A paper in two columns with a table, and a report with lists.
DOCUMENTS = ("papers/10-1016-j-soh-2025-100109", "tagged/doj-web-guidance")
# With room for other builds of Tesseract.
FLOORS = {"paragraphs": 0.9, "order": 0.97, "headings": 0.85, "tables": 0.7}


def main():
    shared = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        for name in (document + suffix for document in DOCUMENTS for suffix in (".pdf", ".json")):
            (corpus / name).parent.mkdir(parents=True, exist_ok=True)
            (corpus / name).symlink_to(shared / "corpus" / name)
        table = json.loads(
            run_tool(shared, "score", folder, "layers", "scans", "--corpus", corpus, "--export", "--json")
        )
    scores = [(name, metric, table[name][metric]) for name in ("layers", "scans") for metric in FLOORS]
    print(*(f"{name} {metric} {score:.3f}" for name, metric, score in scores), sep="\n")
    below = [f"{name} {metric} is below {FLOORS[metric]}" for name, metric, score in scores if score < FLOORS[metric]]
    sys.exit("\n".join(below) or None)


if __name__ == "__main__":
    main()

"""Fail when a corpus score is below its floor in floors.json.

    python tests/corpus/check_scores.py PATH_TO_SHARED [--record]

`--record` writes the current scores as the new floors, less a margin for other PDFium builds and system fonts.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

FLOORS = Path(__file__).with_name("floors.json")
SETS = ("papers", "pages", "tables", "legal", "tagged", "untagged")
MARGIN = 0.003


def measure(shared):
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-B", shared / "tools" / "score.py", out, "--export", "--json", *SETS]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main():
    scores = measure(Path(sys.argv[1]))
    for name, row in scores.items():
        del row["overall"]
        print(name, *(f"{metric} {score:.3f}" for metric, score in row.items()))
    if "--record" in sys.argv:
        floors = {name: {m: round(score - MARGIN, 3) for m, score in row.items()} for name, row in scores.items()}
        FLOORS.write_text(json.dumps(floors, indent=1) + "\n")
    below = [
        f"{name} {metric}: {scores[name][metric]:.3f} is below the floor of {floor}"
        for name, row in json.loads(FLOORS.read_text()).items()
        for metric, floor in row.items()
        if scores[name][metric] < floor
    ]
    sys.exit("\n".join(below) or None)


if __name__ == "__main__":
    main()

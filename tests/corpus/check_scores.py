"""Fail when a corpus score is below its floor in floors.json, or a small case that held no longer does.

    python tests/corpus/check_scores.py PATH_TO_SHARED [--record]

`--record` writes the current scores as the new floors, less a margin for other PDFium builds and system fonts.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

FLOORS = Path(__file__).with_name("floors.json")
# Each scorer with its sets. With none named, it takes all that it has truth for.
SCORERS = {
    "score": ("papers", "pages", "tables", "legal", "tagged", "untagged", "latex", "tabular"),
    "facts": (),
    "front": (),
}
MARGIN = 0.003


def run_tool(shared, name, *arguments):
    command = [sys.executable, "-B", shared / "tools" / f"{name}.py", *arguments]
    return subprocess.run(command, check=name != "cases", stdout=subprocess.PIPE, text=True).stdout


def measure(shared):
    scores = {}
    for scorer, sets in SCORERS.items():
        with tempfile.TemporaryDirectory() as out:
            table = json.loads(run_tool(shared, scorer, out, "--export", "--json", *sets))
        for name, row in table.items():
            scores[f"{scorer} {name}"] = {metric: score for metric, score in row.items() if metric != "overall"}
    failed = run_tool(shared, "cases").splitlines()[-1].split("; ")[1:]
    cases = json.loads((shared / "cases" / "cases.json").read_bytes())
    scores["cases"] = {case["name"]: float(case["name"] not in failed) for case in cases}
    return scores


def main():
    scores = measure(Path(sys.argv[1]))
    for name, row in scores.items():
        print(f"{name}:", *(f"{metric} {score:.3f}" for metric, score in row.items()))
    if "--record" in sys.argv:
        floors = {
            name: {metric: round(score - MARGIN, 3) for metric, score in row.items() if score > MARGIN}
            for name, row in scores.items()
        }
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

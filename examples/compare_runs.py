"""Explain every change between two runs over a folder, before an upgrade or a change of options.

    afpdf export --json pdfs/ -o before/
    afpdf export --json pdfs/ -o after/      # with the new version
    python examples/compare_runs.py before/ after/

Exits with 1 when anything differs.
"""

import difflib
import json
import sys
from pathlib import Path

EXCERPT_CHARACTERS = 100


def words(value):
    """All the text in a block, however deep."""
    if isinstance(value, dict):
        if "runs" in value:
            yield from "".join(run["text"] for run in value["runs"]).split()
        yield from words([inner for key, inner in value.items() if key != "runs"])
    elif isinstance(value, list):
        for inner in value:
            yield from words(inner)


def describe(block):
    text = " ".join(words(block))
    return f"{block['kind']} on page {block['regions'][0]['page']}: {text[:EXCERPT_CHARACTERS]}"


def cause(old, new):
    """Why one stretch of blocks became another."""
    if not old or not new:
        return "added" if new else "removed"
    if list(words(old)) != list(words(new)):
        return "reordered" if sorted(words(old)) == sorted(words(new)) else "wording changed"
    if len(old) != len(new):
        return "split" if len(new) > len(old) else "joined"
    fields = {key for a, b in zip(old, new, strict=True) for key in a | b if a.get(key) != b.get(key)}
    return f"same words, other {', '.join(sorted(fields))}"


def block_changes(part, before, after):
    matcher = difflib.SequenceMatcher(None, list(map(json.dumps, before)), list(map(json.dumps, after)), autojunk=False)
    for operation, i, j, k, m in matcher.get_opcodes():
        if operation != "equal":
            yield f"{part}: {cause(before[i:j], after[k:m])}"
            yield from (f"  - {describe(block)}" for block in before[i:j])
            yield from (f"  + {describe(block)}" for block in after[k:m])


def changes(before, after):
    for part in sorted(before | after):
        old, new = before.get(part), after.get(part)
        if part in ("blocks", "furniture", "hidden"):
            yield from block_changes(part, old or [], new or [])
        elif part in ("pages", "diagnostics"):
            yield from (f"{part}: - {entry}" for entry in old if entry not in new)
            yield from (f"{part}: + {entry}" for entry in new if entry not in old)
        elif old != new:
            yield f"{part}: changed"


def read(path):
    """A result without its ids, which all shift when one block is added."""
    return json.loads(
        path.read_bytes(), object_hook=lambda found: {k: found[k] for k in found if k not in ("id", "note")}
    )


def main(before, after):
    names = {path.relative_to(run) for run in (before, after) for path in run.rglob("*.json")}
    changed = 0
    for name in sorted(names):
        if missing := [run for run in (before, after) if not (run / name).exists()]:
            lines = [f"no result in {missing[0]}"]
        else:
            lines = list(changes(*(read(run / name) for run in (before, after))))
        if lines:
            changed += 1
            print(name, *lines, sep="\n  ")
    print(f"{changed} of {len(names)} documents changed")
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))

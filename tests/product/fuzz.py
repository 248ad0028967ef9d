"""Feed the command line mutated PDFs, saved results and archives made from the seeds in `fuzz_seeds.py`.

    python tests/product/fuzz.py --cases 5000 --keep found/

A finding is an internal error, a crash, a timeout or an invalid archive. Its input is kept, named after its case,
and `--first CASE --cases 1` repeats it.
"""

import argparse
import base64
import contextlib
import io
import json
import random
import re
import sys
import tempfile
import warnings
import zipfile
from collections import Counter
from functools import cache
from pathlib import Path

import pikepdf

sys.path.insert(0, str(Path(__file__).parents[1]))

from fuzz_seeds import seeds

import afpdf
from afpdf.cli.dispatch import main as afpdf_main

warnings.filterwarnings("ignore", module=__name__)  # pikepdf remarks on the damage done here

FINDINGS = ("internal", "engine_crash", "timeout", "output_failed", "invalid_export")
LIMITS = ("--set", "limits.timeout_s=60")
NUMBERS = (0, -1, 1, 2, 7, 0.0001, -0.5, 255, 1000, 65536, 2**31 - 1, -(2**31), 10**12)
STRINGS = ("", " ", "\x00\x1b[2J", "<&]]>", "../../x", "javascript:x", "\uffff", "א", "1." * 500)
SECTIONS = ("1", "1", "2", "1.02(b)", "Article 2", "References")


def mutate_bytes(data, rng):
    """A few edits: of a number, a token, a byte, or a stretch."""
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 4, 16))):
        start, kind = rng.randrange(len(data) + 1), rng.random()
        if kind < 0.5 and (number := re.compile(rb"-?\d+\.?\d*").search(data, start)):
            data[number.start() : number.end()] = str(rng.choice(NUMBERS)).encode()
        elif kind < 0.7 and len(words := list(re.finditer(rb"[A-Za-z_]+", data[start : start + 2000]))) > 1:
            data[start + words[0].start() : start + words[0].end()] = rng.choice(words)[0]
        elif kind < 0.85:
            data[start : start + 1] = rng.randbytes(1)
        else:
            other = rng.randrange(len(data) + 1)
            data[start : start + rng.choice((0, 10, 300, len(data)))] = data[other : other + rng.choice((0, 10, 300))]
    return bytes(data)


def slots(node, children):
    """Each container under `node` with each of its keys."""
    for key, child in children(node):
        yield node, key
        yield from slots(child, children)


def mutate_pdf(seed, rng):
    if rng.random() < 0.15:
        return mutate_bytes(seed, rng)
    with pikepdf.open(io.BytesIO(seed)) as pdf:
        for _ in range(rng.choice((1, 2, 4, 8))):
            with contextlib.suppress(pikepdf.PdfError, KeyError, IndexError, TypeError, ValueError):
                rng.choice((mutate_stream, mutate_entry))(pdf, rng)
        try:
            pdf.save(output := io.BytesIO(), static_id=True, fix_metadata_version=False)
        except (pikepdf.PdfError, RuntimeError):
            return mutate_bytes(seed, rng)
    return output.getvalue()


def mutate_stream(pdf, rng):
    contents = [page.obj.get("/Contents") for page in pdf.pages]
    stream = rng.choice([node for node in rng.choice((contents, pdf.objects)) if isinstance(node, pikepdf.Stream)])
    stream.write(mutate_bytes(stream.read_bytes(), rng))


def mutate_entry(pdf, rng):
    def children(node):
        if isinstance(node, pikepdf.Dictionary | pikepdf.Stream | pikepdf.Array):
            for key, child in enumerate(node) if isinstance(node, pikepdf.Array) else sorted(node.items()):
                yield key, None if getattr(child, "is_indirect", False) else child

    objects = list(pdf.objects)
    kinds = {}  # so that a thousand structure elements do not crowd out the one page
    for node in objects:
        kinds.setdefault(tuple(key for key, _ in children(node))[:3], []).append(node)
    node, key = rng.choice(list(slots(rng.choice(rng.choice(list(kinds.values()))), children)))
    if rng.random() < 0.2:
        del node[key]
    else:
        node[key] = rng.choice((rng.choice(NUMBERS), rng.choice(STRINGS), rng.choice(objects), [], pikepdf.Name.X))


@cache
def saved_result(seed):
    report = json.loads(afpdf.to_json(afpdf.extract(seed)))
    return json.dumps({key: report[key] for key in ("format_version", "basic")}).encode()


def mutate_result(seed, rng):
    if rng.random() < 0.1:
        return mutate_bytes(saved_result(seed), rng)

    def children(node):
        return node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()

    report = json.loads(saved_result(seed))
    for _ in range(rng.choice((1, 1, 2, 4))):
        node, key = rng.choice(list(slots(report, children)) or [(report, "basic")])
        if rng.random() < 0.15 and key in dict(children(node)):
            del node[key]
        elif isinstance(dict(children(node)).get(key), str):
            is_column = key in ("boxes", "baselines", "styles", "mcids", "flags")
            node[key] = mutate_column(node[key], rng) if is_column else rng.choice(STRINGS)
        else:
            node[key] = rng.choice(NUMBERS)
    return json.dumps(report).encode()


def mutate_column(text, rng):
    column = bytearray(base64.b64decode(text))
    for _ in range(3 if column else 0):
        column[rng.randrange(len(column))] = rng.randrange(256)
    return base64.b64encode(column).decode()


@cache
def archive(seed):
    return afpdf.to_doclang(seed, {"images.dpi": 20, "doclang.source": False})


def mutate_archive(seed, rng):
    if rng.random() < 0.25:
        return mutate_bytes(archive(seed), rng)
    with zipfile.ZipFile(io.BytesIO(archive(seed))) as original, zipfile.ZipFile(output := io.BytesIO(), "w") as copy:
        victim = rng.choice(("document.xml", rng.choice(original.namelist())))
        for name in original.namelist():
            data = original.read(name)
            if name == victim and rng.random() < 0.2:
                copy.writestr(zipfile.ZipInfo(mutate_bytes(name.encode(), rng).decode("latin-1")), data)
            else:
                copy.writestr(zipfile.ZipInfo(name), mutate_bytes(data, rng) if name == victim else data)
    return output.getvalue()


def command(*arguments):
    """The error code and message of a command, or `ok`."""
    with contextlib.redirect_stdout(io.TextIOWrapper(buffer := io.BytesIO())):
        afpdf_main([*map(str, arguments), *LIMITS, "--output-to", "stdout"])
        error = json.loads(buffer.getvalue()).get("error", {})
    return error.get("code", "ok"), error.get("message", "")


def try_pdf(path, rng):
    if rng.random() < 0.15:
        return command("outline", path, *rng.choice(((), ("--depth", 9), ("--section", rng.choice(SECTIONS)))))
    output = path.with_name("output")
    format_ = rng.choice(("--doclang", "--doclang", "--doclang", "--markdown", "--json"))
    options = ("--set", "images.dpi=36", "--set", "extract.image_mode=embedded", "--set", "output.basic=true")
    if rng.random() < 0.25:
        options += ("--set", "doclang.styles=false") if format_ == "--doclang" else ("--section", rng.choice(SECTIONS))
    outcome = command("export", format_, path, "-o", output, "--force", *options)
    if outcome[0] in ("ok", "partial") and format_ != "--markdown":
        code, message = command("validate" if format_ == "--doclang" else "organize", output)
        if code not in ("ok", "partial"):
            return "invalid_export", message
    return outcome


KINDS = (
    *[("pdf", mutate_pdf, try_pdf)] * 3,
    ("json", mutate_result, lambda path, rng: command("organize", path)),
    ("dclx", mutate_archive, lambda path, rng: command("validate", path)),
)


def fuzz(cases, keep):
    """How often each kind of input had each outcome."""
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            rng = random.Random(case)
            suffix, mutate, attempt = KINDS[case % len(KINDS)]
            path = Path(scratch, f"input.{suffix}")
            path.write_bytes(mutate(rng.choice(seeds()), rng))
            code, message = attempt(path, rng)
            outcomes[suffix, code] += 1
            if code in FINDINGS:
                keep.mkdir(parents=True, exist_ok=True)
                (keep / f"{case}.{suffix}").write_bytes(path.read_bytes())
                print(f"{case}.{suffix}: {code}: {message}", flush=True)
    return outcomes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=5000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("found"))
    args = parser.parse_args()
    counts = fuzz(range(args.first, args.first + args.cases), args.keep)
    print(*(f"{count:6} {suffix} {code}" for (suffix, code), count in sorted(counts.items())), sep="\n")
    sys.exit(any(code in FINDINGS for _, code in counts))

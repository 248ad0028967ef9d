"""Time afpdf and its peers in turns, as whole processes with default settings.

    python -m venv .peers && .peers/bin/pip install -r benchmarks/requirements.txt
    python benchmarks/compare.py PDFS --peers .peers/bin/python --long LONG.pdf

Each figure is the median of the rounds. A ratio is afpdf's time over that row's.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import pikepdf
from measure import AFPDF, MB, measure, print_header, print_row

from afpdf.batch import find_pdfs

BARE_IMPORTS = "import pypdfium2, numpy, lxml.etree, PIL.Image"
COLD_ROUNDS = 15  # a third of a second is too short to trust in three rounds
WORKS = ("markdown", "doclang", "long", "docling", "cold")


def page_count(path):
    with pikepdf.open(path) as pdf:
        return len(pdf.pages)


def race(work, runners, rounds, *, one_core):
    """`runners` maps a name to a function from an output folder to a command. afpdf comes first."""
    samples = {name: [] for name in runners}
    for _ in range(rounds):
        for name, command in runners.items():
            with tempfile.TemporaryDirectory() as out:
                cost = measure(command(out), one_core=one_core)
                size = sum(path.stat().st_size for path in Path(out).rglob("*") if path.is_file())
            samples[name].append((*cost, size))
    medians = {name: list(map(statistics.median, zip(*rows, strict=True))) for name, rows in samples.items()}
    our_wall, our_cpu, *_ = medians["afpdf"]
    for name, (wall, cpu, peak, size) in medians.items():
        ratios = ("", "") if name == "afpdf" else (f"{our_wall / wall:.2f}", f"{our_cpu / cpu:.2f}")
        label = work if name == "afpdf" else ""
        print_row(label, name, f"{wall:.2f}", f"{cpu:.2f}", *ratios, f"{peak / MB:.0f}", f"{size / MB:.1f}")


def main(args):
    pdfs = list(find_pdfs(args.folder))
    long = args.long or max(pdfs, key=page_count)
    folder = f"{len(pdfs)} files, {sum(map(page_count, pdfs))} pages, one core"

    def runners(format_, source, *tools):
        files = pdfs if source == args.folder else [source]
        script = Path(__file__).with_name("peers.py")
        ours = {"afpdf": lambda out: [AFPDF, "export", f"--{format_}", source, "-o", out]}
        return ours | {tool: lambda out, tool=tool: [args.peers, script, tool, out, *files] for tool in tools}

    print_header("Work", "Tool", "Wall s", "CPU s", "Wall ratio", "CPU ratio", "Peak MB", "Output MB")
    if "markdown" in args.only:
        race(
            f"Markdown, {folder}",
            runners("markdown", args.folder, "pdf-inspector", "LiteParse"),
            args.rounds,
            one_core=True,
        )
    for work, tool in (("doclang", "LiteParse with screenshots"), ("docling", "Docling native")):
        if work in args.only:
            race(f"DocLang, {folder}", runners("doclang", args.folder, tool), args.rounds, one_core=True)
    if "long" in args.only:
        contest = runners("doclang", long, "LiteParse with screenshots")
        race(f"DocLang, one file, {page_count(long)} pages, all cores", contest, args.rounds, one_core=False)
    if "cold" in args.only:
        with tempfile.TemporaryDirectory() as scratch, pikepdf.open(pdfs[0]) as pdf:
            del pdf.pages[1:]
            pdf.save(page := Path(scratch, "page.pdf"))
            contest = runners("doclang", page) | {"bare imports": lambda out: [sys.executable, "-c", BARE_IMPORTS]}
            race("DocLang, one page, cold start", contest, COLD_ROUNDS, one_core=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of PDFs that every tool can open")
    parser.add_argument("--peers", default=sys.executable, help="the Python that has the peers")
    parser.add_argument("--long", type=Path, help="a long document; by default the folder's longest")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=WORKS, default=WORKS)
    main(parser.parse_args())

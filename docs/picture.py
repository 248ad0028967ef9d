"""Draw the README's picture, a page as `afpdf inspect` shows it beside its Markdown: `python docs/picture.py`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import typst

PAGE = r"""
#set page(width: 148mm, height: 126mm, margin: 13mm)
#set text(font: "Libertinus Serif", size: 10.5pt)
#set par(justify: true, spacing: 1.5em)
#set heading(numbering: "1")
#show heading: set block(above: 1.5em, below: 1.1em)
#set math.equation(numbering: "(1)")
#title[The Value of a Pear Orchard]

= Method
A tree that yields $y_t$ in year $t$ is worth the sum of its harvests, each discounted at the rate $r$, less a
margin for the risk of frost:
$ V = sum_(t=1)^T y_t / (1 + r)^t - sqrt(sigma^2 / n) $

= Income
The second season paid for the new hedge.

#let n(..cells) = cells.pos().map(align.with(right))
#table(
  columns: (1fr, auto, 16mm, auto, 16mm), stroke: none, inset: (x: 3pt, y: 3.5pt),
  [], table.cell(colspan: 4, align: center)[*Year ended 31 March*], table.hline(start: 1, stroke: 0.5pt),
  [], [], ..n[*2026*], [], ..n[*2025*], table.hline(start: 1, stroke: 0.5pt),
  [Sales of fruit], [\$], ..n[84,210], [\$], ..n[61,905],
  [Wages and picking], [], ..n[(52,340)], [], ..n[(49,118)],
  [Hedges and repairs], [], ..n[(6,075)], [], ..n[(14,560)], table.hline(start: 1, stroke: 0.5pt),
  [Net income (loss)], [\$], ..n[25,795], [\$], ..n[(1,773)],
)
"""
SIDE_BY_SIDE = """
#set page(width: auto, height: auto, margin: 0pt)
#grid(columns: (148mm, 148mm), image("look/page-1.png"),
  block(fill: luma(246), width: 100%, height: 126mm, inset: 6mm, text(9.5pt, raw(read("page.md")))))
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "page.pdf").write_bytes(typst.compile(PAGE.encode(), ignore_system_fonts=True, pdf_tags=False))
        for command in (["inspect", "-o", "look"], ["export", "--markdown"]):
            subprocess.run([sys.executable, "-m", "afpdf", *command, "page.pdf"], cwd=folder, check=True)
        (folder / "picture.typ").write_text(SIDE_BY_SIDE)
        typst.compile(folder / "picture.typ", Path(__file__).with_name("inspect.png"), format="png", ppi=130)

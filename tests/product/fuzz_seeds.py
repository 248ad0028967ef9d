"""The fuzzer's PDFs: those in `groundtruth/`, and a page for each kind of content that they lack."""

from functools import cache
from pathlib import Path

import typst
from pdfs import Document
from pikepdf import Dictionary, Name
from scans import two_columns

FORMULAS = r"""
#set math.equation(numbering: "(1)")
The yield $y_i^2$ of a tree grows with $sqrt(a + b)$ and with $hat(x) in RR^n$, so that over a whole terrace we find
$ Y = sum_(i=1)^n (a_i + sqrt(b^2 - 4 c)) / (1 + 1 / x_i) + integral_0^oo e^(-t^2) dif t $
where $alpha <= 1 / 2$. The weights of the crates follow from two rules that the keeper of the cellar wrote down:
$ f(x) &= cases(1 & "if" x > 0, 0 & "otherwise") \ M &= mat(a, b; c, d) overline(u v) + lim_(k -> 0) binom(n, k) $
*Theorem 1.* _Every crate of $10^3$ pears holds a ripe one._

_Proof._ Count them, and note that $underbrace(1 + 1, 2) = abs(z)$. $square$
"""
STATEMENT = r"""
#align(center)[*Statements of Income* \ (in thousands)]
#table(columns: (1fr, auto, 50pt, auto, 50pt), stroke: none, inset: 3pt, align: (left, right, right, right, right),
  [], table.cell(colspan: 4, align: center)[*Year ended 31 May*], table.hline(start: 1),
  [], [], [*2031*], [], [*2030*], table.hline(start: 1),
  [Revenue:], [], [], [], [],
  [#h(1em) Pears], [\$], [12,410], [\$], [11,032],
  [#h(1em) Quinces (1)], [], [830], [], [—],
  [Cost of picking, carting and keeping the fruit in the cellar over the winter], [], [(4,207)], [], [(3,950)],
  [Margin], [], [68.2%], [], [64.2%], table.hline(start: 1),
  [*Net income*], [\$], [9,033], [\$], [7,082], table.hline(start: 1))
(1) Sold at the gate.
"""
CONTRACT = r"""
#align(center)[*LEASE OF AN ORCHARD*]
WHEREAS, the Owner holds the land behind the mill; and

#align(center)[*ARTICLE I* \ *TERMS*]
Section 1.01 #underline[Definitions]. “Harvest” means all fruit that is picked between August and the first frost.

Section 1.02 *Rent.* The Tenant shall pay:#footnote[See Section 2.01(a).]
#enum(numbering: "(a)(i)")[ten crates of pears; and][for the cellar,
  #enum(numbering: "(i)")[one cask, and][#strike[two] three loads of wood.]]
#align(center)[*ARTICLE II* \ *REPAIRS*]
2.01 *Walls.* (a) The Tenant keeps the walls as they were on the day on which this lease was signed.

By: #box(width: 100pt, repeat[\_]) \ Name: Odile Marsh
#pagebreak()
#align(center)[*EXHIBIT A*]
1\. The upper terrace.

2\. The lower terrace.
"""
PAPER = r"""
#align(center)[#text(16pt)[*Late Pears on North Walls*]

Odile Marsh#super[1,\*], Tomas van Reed#super[2] and Ida K. Lund#super[1,2]

#text(8pt)[#super[1]Department of Fruit, University of Millbrook \ #super[2]Weir Institute; marsh\@example.org]]
*Abstract.* We weighed the pears of two hundred trees and found that those on north walls ripen late [1, 2].

*Keywords:* pears; walls; frost

Received 3 May 2031. doi:10.0000/pears.2031.7
= 1 Introduction
Walls keep the warmth of the day, as Lund [2] has shown for the terraces above the river.
= References
#set par(hanging-indent: 1.5em)
[1] O. Marsh and T. van Reed. Frost in the cellar. _Fruit Notes_, 12(3):45–67, 2029. doi:10.0000/fn.12

[2] Lund, I. K. (2030). _Warm walls_. Millbrook Press. https://example.org/walls
"""


@cache
def seeds():
    drawn = [path.read_bytes() for path in sorted((Path(__file__).parents[2] / "groundtruth").rglob("*.pdf"))]
    typeset = [_typeset(source, tags) for source in (FORMULAS, STATEMENT, CONTRACT, PAPER) for tags in (False, True)]
    return [*drawn, *typeset, _annotated(), two_columns().with_layer(0.8)]


def _typeset(source, tags):
    source = f'#set page("a5", numbering: "1")\n#set text(10pt)\n{source}'
    return typst.compile(source.encode(), ignore_system_fonts=True, timestamp=0, pdf_tags=tags)


def _annotated():
    document = Document()
    page = document.page(420, 300)
    page.paragraph(40, 60, "The pickers carry the crates along the wall to the cellar. " * 4, width=300)
    for row, subtype in enumerate(("Highlight", "StrikeOut", "Underline", "Redact")):
        top, bottom = 249 - 12 * row, 237 - 12 * row
        corners = [60, top, 150, top, 60, bottom, 150, bottom]
        page.annotation((60, 300 - top, 150, 300 - bottom), subtype, QuadPoints=corners, Contents="Why?", T="Ida")
    page.annotation((350, 50, 370, 70), "Text", RC="<body><p>Count <b>again</b></p></body>")
    page.text(40, 150, "Grower: " + "_" * 30)
    page.annotation((85, 138, 240, 154), "FreeText", Contents="Odile Marsh", DA="/Helv 10 Tf")
    look = document.pdf.make_stream(
        f"BT {page.font()} 14 Tf 2 4 Td (PAID) Tj ET".encode(),
        Subtype=Name.Form,
        BBox=[0, 0, 60, 20],
        Matrix=[1, 0, 0, 1, 0, 0],
        Resources=page.obj.Resources,
    )
    page.annotation((200, 55, 260, 75), "Stamp", AP=Dictionary(N=look))
    page.rect((40, 180, 50, 190))
    page.text(56, 189, "I have my own ladder")
    page.annotation((40, 180, 50, 190), "Ink", InkList=[[41, 115, 44, 111, 49, 119]])
    return document.to_bytes()

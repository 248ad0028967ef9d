// A two-column journal paper. The study, its authors and its references are invented.
#set document(title: "Frost, Shelter and Fruit Set in a Hillside Pear Orchard", author: "The afpdf project")
#set page(
  paper: "a4",
  columns: 2,
  margin: (x: 54pt, top: 76pt, bottom: 80pt),
  header: text(8pt)[Notes on Small Orchards 12 (2026) #h(1fr) Frost and fruit set],
  footer: context align(center, text(8pt, counter(page).display())),
)
#set columns(gutter: 20pt)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(justify: true, first-line-indent: 1.2em, spacing: 0.65em)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.4em, below: 0.8em)
#show heading.where(level: 1): set text(12.5pt)
#show heading.where(level: 2): set text(10.5pt, style: "italic")
#show title: set text(19pt)
#show figure.caption: set text(9pt)
#show figure.where(kind: table): set figure.caption(position: top)
#set figure.caption(separator: [. ])
#show list: set block(spacing: 1em)
#show enum: set block(spacing: 1em)
#set math.equation(numbering: "(1)")
#show math.equation.where(block: true): set block(spacing: 1.2em)

#place(top + center, float: true, scope: "parent", clearance: 2em)[
  #title()
  #v(0.8em)
  An invented study, written to test afpdf
  #v(1.4em)
  #block(width: 84%, align(left, text(9.5pt)[
    #heading(numbering: none, outlined: false)[Abstract]
    Late frost decides the pear harvest on northern hillsides more often than any pest does. We recorded night temperatures and fruit set on four terraces over three springs, before and after a hedge was opened to let cold air drain away. The lowest terrace gained almost two degrees on still nights, and its fruit set rose from one blossom in twelve to one in five. A gap in the right place did more than any heater we could afford.
  ]))
]

= Introduction

Pears flower early. In most years the first blossom on our hillside opens in the second week of April, a full fortnight before the apples, and well before the last frost that an ordinary spring can be expected to bring. An open flower is killed by half an hour at two degrees below freezing, so a single clear night can undo the work of a whole year.

Growers have long known that cold air behaves like a slow liquid. It forms on open ground after sunset, creeps downhill, and collects behind whatever stands in its way. A wall or a dense hedge that shelters the trees from wind by day may therefore hold a pool of freezing air around them by night [1]. The remedy is equally well known, but we could find no long-term record of what it achieves on a holding as small as ours.

This paper supplies such a record. We asked three questions:

- How much colder is the lowest terrace than the highest on a still night?
- Does a gap in the boundary hedge reduce that difference?
- Is any gain in temperature followed by a gain in fruit?

= Site and methods

== The orchard

The orchard covers a little under two hectares of a slope that faces south-east. It is laid out in four terraces, which we call Top, Upper, Lower and Foot. All four carry the common pear, _Pyrus communis_, grafted on quince and planted in the same winter.#footnote[Six trees on the Lower terrace were replaced after a storm and are left out of every count.] A hawthorn hedge three metres high closes the bottom of the slope, and beyond it the ground falls gently to a stream.

The soil is a shallow loam over limestone. Grass is mown short before flowering, because bare or closely mown ground gives up more of its stored warmth at night than a tall sward does. No heaters, fans or sprinklers were used at any time during the study.

== Measurements

One thermometer hung in the middle of each terrace, at the height of the lowest blossom, under a white wooden screen. Each stored a reading every ten minutes from the first of April to the middle of May. We counted a night as *still* when the wind at the top gate stayed below one metre a second from midnight until dawn. Fruit set was measured in the same way each year:

+ Mark five branches on each of ten trees.
+ Count their flowers at full bloom.
+ Count their fruitlets six weeks later.

The set of a terrace is then the share of its flowers that became fruit, where _f_ is the number of fruitlets and _b_ the number of blossoms:

$ s = 100 f \/ b $

After the first spring we cut a gap four metres wide in the hedge, at the lowest point of the boundary. Nothing else about the management of the orchard was changed, and the same two people made every count in all three years.

= Results

== Night temperatures

There were nineteen still nights in the first spring and forty-one in the two that followed. Before the gap was cut, the Foot terrace was on average 3.1 degrees colder than the Top at dawn. Afterwards the difference fell to 1.2 degrees, while the two upper terraces hardly changed at all. On windy nights the four thermometers agreed to within half a degree in every year, which is what one would expect if the cold had been pooling rather than forming where it lay.

#let bar(x, height, name) = {
  place(bottom + left, dx: x, dy: -16pt, rect(width: 30pt, height: height, fill: rgb("#7fa650")))
  place(bottom + left, dx: x, dy: -3pt, box(width: 30pt, align(center, name)))
}
#figure(
  placement: top,
  caption: [Fruit set on each terrace after the hedge was opened, in per cent.],
  alt: "Bar chart of fruit set on four terraces",
  box(width: 210pt, height: 124pt, {
    set text(8pt)
    place(bottom + left, dx: 20pt, dy: -16pt, curve(stroke: 0.6pt, curve.move((0pt, 0pt)), curve.line((0pt, 105pt)), curve.line((188pt, 105pt))))
    for value in (0, 10, 20) { place(bottom + left, dx: 6pt, dy: -14pt - value * 4pt, str(value)) }
    bar(32pt, 96pt, "Top")
    bar(76pt, 92pt, "Upper")
    bar(120pt, 84pt, "Lower")
    bar(164pt, 80pt, "Foot")
  }),
)

The change was plainest in the hours just before sunrise. In the first year the temperature at the Foot went on falling until the sun reached the hedge, whereas in later years it levelled off at about three in the morning. Smoke from a small bonfire, lit on one such night, could be seen sliding through the gap and away towards the stream at roughly walking pace.

== Fruit set

Table 1 gives the fruit set before and after the change, and Figure 1 shows the later values. The two upper terraces set about as much fruit as they had before. The Foot, which had been much the poorest part of the orchard, came within a few points of the rest. Its crop rose from 0.9 to 2.3 kg per m#super(typographic: false)[2] of canopy.

#figure(
  placement: top,
  caption: [Dawn temperature on still nights and fruit set.],
  text(9pt, table(
    columns: 4,
    align: (left, right, right, right),
    stroke: none,
    inset: (x: 7pt, y: 3.5pt),
    table.hline(stroke: 0.8pt),
    table.header[Terrace][Dawn (°C)][Set before][Set after],
    table.hline(stroke: 0.4pt),
    [Top], [2.4], [23], [24],
    [Upper], [2.1], [22], [23],
    [Lower], [1.6], [15], [21],
    [Foot], [1.2], [8], [20],
    table.hline(stroke: 0.8pt),
  )),
)

We saw no sign that the gap exposed the trees to harm. Windfalls in September were no more numerous beside it than elsewhere, and the bees, which we had feared might be discouraged by the draught, worked the Foot terrace as steadily as any other.

= Discussion

Three springs on one hillside cannot settle a general question, and the first of them may simply have been unlucky. Yet the upper terraces serve as a control, since they shared the weather and did not share the improvement. The agreement between the thermometers and the fruit counts also makes chance an unlikely explanation, and earlier work on vineyards points the same way [2].

The practical advice is short. Walk the lower boundary on a still, clear night with a thermometer in your hand, find the place where the cold is deepest, and give it a way out. Our readings are free for anyone to use at #link("https://example.org/orchard")[example.org/orchard].

#heading(numbering: none)[References]

#set text(9pt)
#set par(first-line-indent: 0pt, hanging-indent: 1.5em, spacing: 0.8em)

[1] Hedge Survey. Cold air and where it goes. _Notes on Small Orchards_, 4:11–19, 2018.

[2] Vineyard Field Station. Frost pockets in terraced vineyards. _Hill Farming Letters_, 27:140–152, 2021.

// A one-column report with contents, styles, links, lists, code, pictures, ruled tables, a blank and a wide page.
#set document(title: "Packing Shed Handbook", author: "The afpdf project")
#set page(
  width: 432pt,
  height: 576pt,
  margin: (x: 54pt, y: 64pt),
  header: text(8pt)[Pear Valley Growers],
  footer: context align(right, text(8pt)[Page #counter(page).display()]),
)
#set text(font: "Libertinus Serif", size: 11pt, lang: "en")
#set par(spacing: 1.3em)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.5em, below: 1em)
#set table(stroke: 0.5pt)
#set super(typographic: false)
#set sub(typographic: false)
#show figure.where(kind: table): set figure.caption(position: top)

#title()

#outline()

= Receiving fruit

Pears bruise more easily than they appear to. Handle every crate *with both hands*, set it down _gently_, and #underline[never] stack more than #strike[six] five. The cold room holds 40 m#super[3] and its CO#sub[2] level is logged every hour.

The rota is kept on the #link("https://example.org/rota?week=1&shed=2")[shed page], and the grades are set out under #link(<grades>)[Grading] below.

== At the door

+ Weigh the crate.
+ Look for damage:
  - split skins
  - wasp holes
+ Write the plot on the label.

#pagebreak()

== Labels

The label printer takes one short script for each crate, which the clerk runs from the desk by the door:

```
for crate in delivery:
    if crate.weight > 20:
        print(crate.plot)
```

#figure(image("pear.jpg", width: 120pt, alt: "A green pear"), caption: [A pear of the first grade.])

Fruit that matches the picture goes straight to the cold room. Anything doubtful is put aside for a second look at the end of the day.

#figure(image("stamp.png", width: 60pt, alt: "A red ring"), caption: [The stamp for rejected crates.])

#pagebreak()

= Grading <grades>

Each plot is graded twice, and the counts are entered as shown here.

#figure(
  caption: [Crates by plot and grade.],
  table(
    columns: (70pt, 70pt, 70pt, 70pt),
    table.header(
      table.cell(rowspan: 2)[*Plot*], table.cell(rowspan: 2)[*Picking*], table.cell(colspan: 2)[*Grade*],
      [*First*], [*Second*],
    ),
    table.cell(rowspan: 2)[Top], [Early], [12], [4],
    [Late], [9], [],
    [Lower], [Early], table.cell(colspan: 2, rowspan: 2)[Not picked],
    [Foot], [Late],
  ),
)

The daily totals for the season follow. They run on to the next page, where the heading of the table is printed again.

#table(
  columns: (90pt, 90pt, 90pt),
  table.header[*Day*][*Crates*][*Kilograms*],
  ..range(1, 17).map(day => ([#day September], [#(day + 20)], [#((day + 20) * 18)])).flatten(),
)

Totals are checked against the weighbridge tickets every Friday.

#page(header: none, footer: none)[]

#set page(flipped: true)

= Floor plan

The plan is printed sideways so that it can be pinned above the door. The picture of the first grade is repeated here for the graders.

#figure(image("pear.jpg", width: 120pt, alt: "A green pear"), caption: [The same pear again.])

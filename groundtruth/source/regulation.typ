// A short regulation of an invented valley: chapters, articles, numbered paragraphs and lettered points.
#set document(title: "Orchard Water Regulation 2026")
#set page(
  paper: "a5",
  margin: (x: 48pt, y: 62pt),
  header: text(8pt)[Gazette of Pear Valley #h(1fr) No. 14],
  footer: context align(center, text(8pt, counter(page).display())),
)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(justify: true, spacing: 1.1em)
#set enum(full: true, spacing: 0.9em, body-indent: 0.9em, number-align: start, numbering: (..n) => {
  numbering(("1.", "(a)", "(i)").at(n.pos().len() - 1), n.pos().last())
})
#show title: it => align(center, text(16pt, it))
#show heading: set align(center)
#show heading: set block(above: 1.6em, below: 1em)
#show heading.where(level: 1): set text(12pt)
#show heading.where(level: 2): set text(10.5pt)

#title()

The Council of Pear Valley, having consulted the growers and the keeper of the weir, and considering that the stream no longer meets every demand in a dry summer, has adopted this Regulation.

= CHAPTER I \ General provisions

== Article 1 \ Subject matter

This Regulation lays down how water from the stream is shared among orchards between 1 May and 30 September of each year.

== Article 2 \ Definitions

In this Regulation:

#enum(
  full: false,
  numbering: "(a)",
  [‘orchard’ means land on which twenty or more fruit trees are grown;],
  [‘holder’ means the person who manages an orchard, whether or not that person owns it;],
  [‘dry period’ means any period declared under Article 5.],
)

= CHAPTER II \ Drawing water

== Article 3 \ Permits

+ No holder shall draw more than five cubic metres of water in a day without a permit issued by the keeper of the weir.
+ An application for a permit shall state:
  + the number and age of the trees;
  + the means of watering, and in particular:
    + the capacity of any pump;
    + the volume of any tank or pond;
  + the days on which water is to be drawn.
+ The keeper shall decide on an application within thirty days and shall give reasons in writing for any refusal.

== Article 4 \ Records

Every holder of a permit shall keep a record of the water drawn on each day, and shall show it to the keeper on request. The record shall be kept for three years from the end of the season to which it relates, and shall pass with the orchard to any new holder.#footnote[A form of record may be had from the keeper free of charge.]

== Article 5 \ Dry periods

+ Where the stream has stood below the red mark on the weir for seven days in a row, the keeper shall declare a dry period.
+ During a dry period the quantity allowed by each permit is halved. Article 3(1) continues to apply to holders who have no permit.
+ Trees planted within the last two years shall be watered before all others.

= CHAPTER III \ Final provisions

== Article 6 \ Appeals

A holder may appeal to the Council against any decision of the keeper within one month of being told of it. The decision stands until the appeal has been heard, unless the Council finds that waiting would cause the loss of trees, in which case it may allow such a quantity of water as it thinks fit in the meantime.

== Article 7 \ Entry into force

This Regulation enters into force on 1 May 2026.

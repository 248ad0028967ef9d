"""The measures of typography that several stages share."""

# Steps of type size, as ratios to the text that they are compared with, which is usually the body.
TINY_TYPE = 0.7  # the ticks of a chart, and scripts
SMALL_TYPE = 0.88  # notes and small print, more than a point below a body of ten
SMALLER_TYPE = 0.95  # the least step down that a reader sees
LARGER_TYPE = 1.05  # and the least step up
LARGE_TYPE = 1.2  # a heading by its size alone
DISPLAY_TYPE = 1.5  # a title
POSTER_TYPE = 1.8  # a cover, a watermark or a drop capital

# A line at least this wide is running text, as opposed to a cell or a label.
MIN_PROSE_LINE_EM = 12
# A ragged line stops short of its margin by a word at most. One that stops shorter ends its paragraph.
MAX_RAG_EM = 6
# Typesetters indent by about an em, while optical margin alignment shifts a line by far less.
MIN_INDENT_EM = 0.5
# Quotations and the levels of a list are set in by an em or more; right-aligned numbers shift by less.
MIN_INSET_EM = 0.9
# Lines this close follow each other whatever pitch the document has shown for their size.
CLOSE_PITCH_EM = 1.6
# The white space that one empty line leaves. Lines with no more between them belong together.
BLANK_LINE_EM = 1.5
# The deepest first-line or hanging indent, and the widest tab after a label.
MAX_INDENT_EM = 4
MAX_TAB_EM = 8
# The usual space between words.
WORD_SPACE_EM = 0.25
# A line this wide spans a column of text.
MIN_COLUMN_EM = 20
# A bullet, a number or a check box stands this close to its text.
MAX_MARKER_GAP_EM = 2.5
# What belongs to a chart or a table, such as a key, the title of an axis or an outer rule, lies this close to it.
FLOAT_REACH_EM = 2

# Edges that are meant to meet or line up miss each other by up to this.
SLACK_PT = 1
# A caption or a rule may reach this far into the box of what it stands next to.
MAX_OVERLAP_PT = 2
# Producers that round positions move the baseline by less than this; the least subscript moves it by more.
MAX_BASELINE_JITTER_EM = 0.05
# Things are on one row when their heights round to the same multiple of this, which is under half a line.
ROW_STEP_PT = 4
# The height of an ordinary page. A search goes no further, so that it stays short on a very long one.
PAGE_REACH_PT = 850
# Logos and stray parts of a header or footer keep to this share of the page's height, at its top and bottom.
EDGE_ZONE_SHARE = 0.14

# Up to so many things are compared one by one. More need an index, or are the scatter of a chart or a map.
MAX_COMPARED = 200

# Shares of a count or an area. A rule takes one of these unless its convention gives a share of its own.
FEW = 0.1  # the exceptions to a pattern
MOST = 0.5
NEARLY_ALL = 0.85

# A mark, a number or a symbol, too short to be told by its words.
MAX_MARK_CHARS = 3
# A call to several notes, a tick of a chart or the number of a subsection.
MAX_NUMBER_CHARS = 7
# A word with its number, such as "Figure 12." or "Appendix B".
MAX_LABEL_CHARS = 13
# A short line, such as a footer or the title of an axis.
MAX_SHORT_LINE_CHARS = 80
# A heading, or a term in the margin, seldom takes more lines.
MAX_HEAD_LINES = 4
# No title or heading is longer, even where a tag or bookmark says so.
MAX_HEADING_CHARS = 400

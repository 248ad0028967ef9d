"""The measures that several steps of table finding share."""

# Fewer rows line up, or share a habit such as their spacing, by chance.
MIN_ROWS = 3
# A text without columns is a group's label, a spanning header or a note if it has at most this many lines.
MAX_LABEL_LINES = 3
# A row of numbers, or a header, is seldom wrapped to more lines.
MAX_ROW_LINES = 9

# Up to the first share of some cells, rows or texts are exceptions. From the second on they are the rule.
FEW_SHARE = 1 / 4
MOST_SHARE = 2 / 3
# A rule or a line that covers this share of a table runs right across it. The rule of a spanning header is shorter.
ACROSS_SHARE = 0.85

# Edges that are meant to meet miss each other by the width of a stroke.
SLACK_PT = 1.0
# A rule that bounds a cell may lie this far inside the box of its text, or stop this short of its wall.
RULE_SLACK_EM = 1 / 3
# Texts that start, end or centre this close to each other are aligned, side bearings aside. More is an indent.
ALIGNED_EM = 0.25
# Rules closer than this have no room for a cell between them: they are a double rule, or one edge drawn twice.
MIN_CELL_EM = 0.8
# Word spaces in unjustified text stay below this, and the tightest tables leave this much between cells.
MIN_CELL_GAP_EM = 0.45
# Text keeps no further than this from the rules of its row, and hangs no further over their ends.
MAX_PADDING_EM = 1.5
# The lines of one cell are never set further apart than this, short of double spacing.
MAX_LEADING_EM = 1.65
# White space higher than this ends a table that no rule closes. A row that fills every column may follow further off.
MAX_ROW_GAP_EM = 1.6
MAX_FULL_ROW_GAP_EM = 2.4
# Groups of rows that keep to the same columns of values are set apart by a blank row or two.
MAX_GROUP_GAP_EM = 4.5

"""What each sign says about a line opening a paragraph, in rough log-odds. A sum above zero opens one."""

from __future__ import annotations

DECISIVE = 9.0


class BreakSign:
    PRIOR = -2.0  # most lines open none

    # The wording on either side of the line break.
    SENTENCE_ENDS = 1.0
    SENTENCE_GOES_ON = -1.0
    BROKEN_WORD = -6.0
    LOWER_CASE_START = -2.0
    COMMA_OR_DASH = -1.5
    TYPED_RULE = DECISIVE
    FIRST_SUBPART = DECISIVE  # a lone "A" under a lone "IV"

    # Room at the end of the line above: (for the first word exactly, for each em to spare, at most).
    ROOM_IN_JUSTIFIED_TEXT = (4.0, 0.5, 6.5)
    ROOM_IN_RAGGED_TEXT = (1.5, 0.6, 5.5)
    JUSTIFIED_LINE_IS_SHORT = 2.8  # though not by a word
    JUSTIFIED_LINE_IS_FULL = -1.0
    SHORT_LINES_RANGED_RIGHT = 4.0
    MOST_ROOM_IN_TITLE = 2.0  # since titles are broken by hand
    MOST_ROOM_BEFORE_SUBTITLE = 0.5
    MOST_ROOM_IN_SENTENCE = 3.0  # since text that was pasted or set again keeps some of its old breaks

    # Lines that were ended on purpose, though the column shows no room.
    LINE_BY_LINE = 6.0  # as in an address or a sidebar
    RIGHT_TAB = 7.0  # either line ends in a date or a place at the right margin
    TABBED_TERM = 7.0  # as in a memo or a list of schedules

    # White space above the line: (for the least that counts, for each further em, at most).
    SPACE_ABOVE = (2.5, 6.0, DECISIVE)
    # After the end of a sentence, where the line is not right below it.
    PAST_A_FLOAT = 2.5
    SENTENCE_ENDS_RAGGED_COLUMN = 2.5

    # What parts the line from a passage that is not right above it.
    UNDER_HEADING = DECISIVE
    AFTER_HEADING_OR_LABEL = DECISIVE
    PAST_OTHER_TEXT = DECISIVE  # after the end of a sentence
    CREDIT_AFTER_CAPTION = 2.0  # a source or an address, which counts as so many ems of space

    # Where the line starts.
    INDENT_CHANGES = 4.5
    INDENT_CHANGES_FOR_ONE_LINE = 5.5
    HANGS_OUT_AGAIN = 8.0  # as far as the first line does, between two that are set in
    LACKS_INDENT = -2.0
    INDENT_DIFFERS_ACROSS_COLUMNS = 2.0
    SECOND_INDENTED_LINE = 3.5  # after a paragraph of one line
    SECOND_LINE_SHIFTS = -1.0  # as it does after an indent or outdent
    HANGS_WITHIN_ITEM = -1.5
    FLOWS_AROUND_SOMETHING = 1.0

    # Its type.
    OTHER_SIZE_OR_CAPITALS = 5.4
    WEIGHT_CHANGES_AFTER_HEAD = 4.0
    FACE_CHANGES_AFTER_HEAD = 2.5
    OPENS_WITH_LABEL = 3.5  # "Aims:" in bold, or a run-in heading
    OPENS_IN_BOLD = 2.0

    # What it opens with.
    BULLET = 12.0
    DASH_AFTER_SENTENCE = 4.5
    DASH_UNDER_BULLET = 5.5  # before a capital
    NEXT_NUMBER_IN_LIST = 5.5
    NUMBER_AFTER_SENTENCE = 2.0
    NUMBER_IN_MID_SENTENCE = 1.0
    LEGAL_LABEL = 3.0

    # Tags outweigh the rest, unless that is near certain, which guards against a tag per page, column or line.
    SAME_TAG = -10.0
    OTHER_TAG = DECISIVE
    CERTAIN_BREAK = 5.0
    CERTAIN_WRAP = -3.0
    CERTAIN_WRAP_ACROSS_COLUMNS = -2.0


class ListingSign:
    """A sum above zero makes a line code."""

    MONOSPACE = 1.0
    WEB_ADDRESS = -2.0  # which running text also sets in that type
    BESIDE_CODE = 2.0

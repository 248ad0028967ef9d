"""What each sign says about a passage having a role, in rough log-odds. A paragraph scores zero."""

from __future__ import annotations

Signs = tuple[tuple[str, float], ...]  # the name of each, and what it adds to the score


class Weight:
    # Signs that need no others, the strongest first. Captions, notes, formulas and listings are known from layout.
    BEST_TITLE = 30.0
    REFERENCE_ENTRY = 28.0
    FRONT_PART = 25.0  # the byline, abstract or a note of a paper, which authors may tag as headings
    HEADING_TAG = 20.0
    LEGAL_LABEL = 10.0
    THEOREM_LABEL = 6.0
    SEPARATE_OPINION = 5.0
    SHORT_ITEM = 5.0  # a short item whose neighbours are text
    CENTRED_NUMERAL = 5.0
    LABEL_OF_NOTE = 3.0  # such as "Cite as:"
    WORDING_OF_NOTE = 0.01  # on funding or the like, after a paper's first page
    NUMBERED_TEXT = -21.0  # is no heading, whatever its tag
    UNDER_SIGNATURE = -21.0  # nor is a signer's name in plain type
    CLAUSE_TITLE = 0.003  # in plain type
    CLAUSE_NUMBER = 0.002
    LIST_MARKER = 0.001  # a heading may have one too, so any other role goes first

    # A heading in a style of its own.
    SHORT_PASSAGE = -2.495  # most are no headings; signs that add up to 2.5 just make one
    BOOKMARKED = 3.0
    TAGGED_AS_TEXT = -1.5  # in a document that tags its headings
    FRONT_MATTER = -6.0  # among the names and addresses under the title, with no text of its own
    PARTY_OR_SIGNER = -6.0  # or a line of a court's caption
    CONTINUED = -6.0  # it repeats a heading at the top of a later page
    REMARK = -4.0  # all in brackets, and not in capitals
    AFTER_REFERENCES = -2.5  # on the last page, in a style that no section has
    BEFORE_TITLE = -12.0  # as a masthead is, unless it stands over text of its own
    NAMES_OR_DATE = -6.0  # there

    # Its type, as against the body's.
    LARGER = 1.2
    SIZE = 6.0  # for each body size that it is larger, or smaller than headings are
    CENTRED = 1.0
    BOLD = 2.0
    ITALIC = 1.2
    CAPITALS = 1.2
    UNDERLINED = 2.0
    OTHER_COLOUR = 1.0
    OTHER_FAMILY = 1.2
    SUBSECTION_NUMBER = 2.0
    EXCESS_OF_TYPE = -1.0  # takes back what these add beyond `MAX_TYPE_SCORE`

    # Its wording.
    USUAL_NAME = 1.5
    LOWER_CASE_START = -2.5
    BRACKET_OR_STAR = -2.5
    EXCESS_LENGTH = -1.5  # for each line beyond the first
    FULL_STOP_AFTER_PHRASE = -0.7
    FULL_STOP_AFTER_SENTENCE = -2.0
    ONE_OF_SENTENCES = 2.0  # in bold, which head the text on many pages
    COLON = -0.7
    PARTLY_BOLD = -1.5
    ROW_OF_CELLS = -2.5

    # Wording that is rare in a heading. It says nothing about the other passages in the style.
    NOTATION = -2.5
    FEW_LETTERS = -5.0
    ADDRESS = -4.0
    CITATION = -4.0
    KEYWORD_LIST = -4.0
    OPEN_END = -4.0
    SET_LIKE_HEADINGS = 2.5  # others in its style are, and it would be one but for such wording

    # What follows it.
    OVER_TEXT = 1.0
    OVER_CLAUSE = 0.5  # all else between numbered paragraphs is quotations and lists
    OVER_SUBHEADING = 0.5
    OVER_FLOAT = 0.5
    RULED = 1.2  # a rule across the column, then text
    TITLE_OF_CHART = -3.0  # in another family, over the middle of a figure that has a caption
    OVER_ITS_LIKE = -1.5
    KICKER = -1.5  # right over a larger heading, as on a title page
    LEADS_INTO_LIST = -0.7  # with a colon
    AMONG_ITEMS = -2.0  # right before the next item of its list
    OVER_NOTHING = -1.5
    OVER_REST_OF_SENTENCE = -2.0
    PART_OF_TEXT_ABOVE = -1.0
    PROSE_NEAR = 0.5
    NO_PROSE_NEAR = -0.7

    # The white space around it.
    TOP_OF_COLUMN = 0.3
    SPACE_ABOVE = 0.5
    NO_SPACE_ABOVE = -1.0
    MORE_SPACE_BELOW = -1.0

    # For each point by which the other passages in its style score higher.
    REST_OF_STYLE = 0.5
    REST_OF_COMMON_STYLE = 0.65

    # A run-in heading, which `SUBSECTION_NUMBER`, `BOOKMARKED` and `HEADING_TAG` speak for too.
    RECURRING_RUN_IN = 1.0
    RUN_IN_BACK_MATTER = 1.0  # among "Funding:", "Author contributions:" and their like
    TYPE_OF_RUN_IN = 0.5  # on a line of its own
    STATEMENT_OR_AUTHOR = -1.5

    # The title. These rank the passages at the start of the first page.
    PROMINENT = 2.0
    TITLE_SIZE = 1.0  # for the logarithm of its ratio to the body's
    SHORT_TITLE = -0.8  # at most, since a masthead of a word or two may be larger
    IN_METADATA = 0.7
    RAISED_MARKS = -0.5  # as between the names of authors
    SUBTITLE = -0.5
    MISPLACED = -0.35
    ONE_OF_SEVERAL = -0.35  # in its type, as the heads of tables are
    SENTENCE = -3.0

    # The byline. These rank the passages that read as names on the page of a paper's title.
    NAMES_IN_PAPER = 1.5  # in a document that labels its abstract or keywords
    MARKED_NAMES = 1.5
    SEVERAL_NAMES = 1.0
    OVER_ADDRESS = 1.0
    FAR_FROM_TITLE = -1.0  # for each wide tab of space between them
    NAMES_IN_SMALL_PRINT = -1.0  # as those of editors are
    COMMON_WORDS = -3.0

    # An abstract without a label: the first paragraph under the byline.
    OWN_TYPE = 1.0
    OWN_MEASURE = 1.0
    BEFORE_FIRST_SECTION = 1.0


def weigh(**strengths: float) -> Signs:
    """The signs that are present. Each is named after its weight, and is true, false or a multiple of the weight."""
    return tuple([(name, strength * getattr(Weight, name)) for name, strength in strengths.items() if strength])


def total(signs: Signs) -> float:
    return sum([weight for _, weight in signs])

"""The part that something plays in a formula. They are no Enum, whose members are slow to look up."""

WORD = 0  # prose, unless its neighbours show otherwise
OTHER = 1  # quotation marks, hyphens and the like
PUNCTUATION = 2
RELATION = 3
OPERATOR = 4
OPENING = 5
CLOSING = 6
BAR = 7
POSTFIX = 8
NUMBER = 9
SIGN = 10
NAME = 11  # a word that belongs to a formula
FUNCTION = 12
LETTER = 13  # italic, bold or Greek in a font that also sets prose
VARIABLE = 14
LARGE = 15
STRUCTURE = 16

SIGNS = frozenset((RELATION, OPERATOR))
FENCES = frozenset((OPENING, CLOSING, BAR))

"""The words of pseudocode and of its caption."""

from __future__ import annotations

import re

LINE_NUMBER = re.compile(r"\d{1,3}[:.]?(?= |$)")
STEP_OPENING = re.compile(
    r"(?:input|output|data|result|require|ensure|initiali[sz]\w+|procedure|function|begin|for|foreach|while|repeat"
    r"|until|loop|if|else|end|return|step)\b",
    re.IGNORECASE,
)
# In a sentence that merely opens with a reference, a comma or a word in lower case follows the number.
_LABEL = re.compile(
    r"(?i:algorithm(?:e|us)?|algoritm[oe]?|алгоритм|算法|pseudo-?code) ?(?:[A-Z]\.?)?\d+(?:\.\d+)*(?![\d),;]| [a-z]+ )"
)


def labels_algorithm(text: str) -> bool:
    return text[0] in "AАP算" and _LABEL.match(text) is not None

"""The labels of theorems, definitions and proofs, and the marks that end a proof."""

from __future__ import annotations

import re
from typing import Literal

from msgspec import Struct

TheoremKind = Literal["theorem", "definition", "proof"]

PROOF_ENDS = ("□", "■", "∎", "◻", "◼", "▪", "◀", "◁", "⊓⊔", "⊔⊓", "Q.E.D.", "QED")

_THEOREM = "theorem|lemma|corollary|théorème|lemme|corollaire|korollar|teorema|lema|corolario|теорема|лемма|定理|引理"
# These are everyday words too.
_LOOSE = "proposition|claim|conjecture|fact|observation|axiom|assumption|satz|命题"
_DEFINITION = "definition|définition|definición|definição|definizione|определение|定义|定義"
_PROOF = "proof|beweis|démonstration|preuve|demostración|demonstração|dimostrazione|доказательство|证明|証明"
_ASIDE = "remark|example|note|case|notation|exercise"
_NUMBER = r" ?(?:(?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z′']?|[IVX]+(?:\.\d+)*|[A-Z])\b(?!\.\d)"
_LABEL = re.compile(
    rf"(?P<label>(?:[▶►] ?)?(?:\d+(?:\.\d+)+\.? (?!(?i:{_PROOF})))?(?=[^a-z])"
    rf"(?i:(?:main )?(?P<theorem>{_THEOREM})|(?P<loose>{_LOOSE})|(?P<definition>{_DEFINITION})"
    rf"|(?:sketch of )?(?P<proof>{_PROOF})(?: sketch| idea| outline)?|{_ASIDE})"
    rf"(?(proof)(?i: (?:of|for) (?:the )?\w+\b(?:{_NUMBER})?)?|(?P<number>{_NUMBER})?))"
    r"(?:(?P<mark> ?[.:：—–(（\[])|(?(number)(?! [a-z]{2}|[,)])|(?(proof)(?= [A-Z]|$)|(?!))))"
)


class TheoremLabel(Struct, frozen=True):
    text: str
    kind: TheoremKind | None  # remarks and examples have none
    is_closed: bool  # by a mark, or by the theorem's name in brackets
    is_everyday_word: bool


def parse_theorem_label(text: str) -> TheoremLabel | None:
    """The label that opens a text, unless a sentence goes on from it as in "Lemma 7 shows"."""
    if not (match := _LABEL.match(text)):
        return None
    kind: TheoremKind | None = "theorem" if match["theorem"] or match["loose"] else None
    kind = "proof" if match["proof"] else "definition" if match["definition"] else kind
    return TheoremLabel(match["label"], kind, bool(match["mark"]), not match["theorem"] and not match["proof"])

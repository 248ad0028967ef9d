"""Spell out the signs behind each role, for `afpdf inspect`."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.roles.decision import Decision, Role
from afpdf.organizer.roles.heading_style import LINE_CHARS
from afpdf.organizer.roles.weights import Signs, total


def role_report(decisions: Sequence[Decision]) -> list[dict[str, object]]:
    """The passages that some finder proposed a role for, with the role that each got and those that it did not."""
    return [
        {
            "page": decision.passage.page,
            "text": decision.passage.text[:LINE_CHARS],
            **_scored(decision.role, decision.signs),
            "rejected": [_scored(proposal.role, proposal.signs) for proposal in decision.rejected],
        }
        for decision in decisions
        if decision.signs or decision.rejected
    ]


def _scored(role: Role, signs: Signs) -> dict[str, object]:
    return {"role": role, "score": round(total(signs), 3), "signs": {name: round(weight, 3) for name, weight in signs}}

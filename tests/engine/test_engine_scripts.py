"""A font's own superscripts and subscripts, which the PDF sets as plain characters on the baseline."""

import pytest
import typst
from engine_kit import evidence_of

from afpdf.model.options import Options
from afpdf.organizer.run import build_article


def shifted(source):
    """The text with each script in braces after ^ or _."""
    evidence = evidence_of(typst.compile(source.encode(), ignore_system_fonts=True))
    (block,) = build_article(evidence, Options().processing, Options().limits).blocks
    marks = ("^{%s}" if run.superscript else "_{%s}" if run.subscript else "%s" for run in block.runs)
    return "".join(mark % run.text for mark, run in zip(marks, block.runs, strict=True))


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_raised_and_lowered_digits_are_scripts(angle):
    words = "A plot of 24 m#super[2] gave 10#super[4] seeds and some CO#sub[2] too."

    assert shifted(f"#rotate({angle}deg, reflow: true)[{words}]") == (
        "A plot of 24 m^{2} gave 10^{4} seeds and some CO_{2} too."
    )


def test_signs_and_letters_are_raised_with_their_digits():
    assert shifted("We took 10#super[−3] g of Ca#super[2+] on the 21#super[st] day (1 + 2 = 3).") == (
        "We took 10^{−3} g of Ca^{2+} on the 21^{st} day (1 + 2 = 3)."
    )


def test_a_low_sign_is_lowered_only_beside_a_subscript():
    assert shifted("Take x#sub[−1] from the well#sub[−]known list.") == "Take x_{−1} from the well−known list."


@pytest.mark.parametrize("font", ["Libertinus Serif", "New Computer Modern", "DejaVu Sans Mono"])
def test_old_style_digits_and_descenders_are_no_scripts(font):
    words = "In 1234567890, a gypsy moth (up-to-date) was quaking."

    assert shifted(f'#set text(font: "{font}", number-type: "old-style")\n{words}') == words

import pytest
from article_kit import found, one_page, organize

from afpdf.model.article import Text


@pytest.mark.parametrize(("x0", "x1", "struck"), [(72, 90, ["F"]), (78, 86, [])])
def test_a_strike_crosses_its_letter_and_a_stroke_of_the_letter_s_outline_does_not(x0, x1, struck):
    document, page = one_page()
    page.text(72, 200, "Foams", size=28)
    page.line(x0, 191, x1, 191, width=2)
    runs = [run for block in found(organize(document), Text) for run in block.runs]
    assert [run.text for run in runs if run.strikethrough] == struck

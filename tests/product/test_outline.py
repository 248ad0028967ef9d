import pytest
from product_kit import ROOT

import afpdf
from afpdf.model.sections import Section
from afpdf.pipeline import outline

REGULATION = ROOT / "examples" / "regulation.pdf"


def rows(answer):
    return [dict(zip(answer.result["columns"], row, strict=True)) for row in answer.result["sections"]]


def test_two_commands_find_and_quote_a_clause_with_its_page(cli):
    [records] = (row for row in rows(cli("outline", REGULATION)) if row["title"] == "Records")
    assert (records["label"], records["level"], records["pages"]) == ("Article 4", 2, "2")

    marks = ("--set", "output.page_markers=true")
    quoted = cli("export", "--text", REGULATION, "--section", records["id"], "-o", "-", *marks).stdout.decode()
    assert quoted.startswith("[page 2]\n\nArticle 4 Records\n") and "Article 5" not in quoted
    assert abs(len(quoted) - records["characters"]) < 20
    assert afpdf.extract_text(REGULATION, section="Article 4") == quoted.rstrip("\n")


def test_depth_and_section_narrow_an_outline(cli):
    top = cli("outline", REGULATION, "--depth", 1)
    assert {row["level"] for row in rows(top)} == {1} and top.result["omitted"] >= 7
    inner = rows(cli("outline", REGULATION, "--section", "Final provisions"))
    assert [row["label"] for row in inner] == ["CHAPTER III", "Article 6", "Article 7"]


def test_a_long_outline_keeps_its_top_level_and_stays_short():
    def section(name, children=()):
        return Section("", name, 1, [1], [], "", list(children), name)

    roots = [section(f"{n}", [section(f"{n}.{m}") for m in range(50)]) for n in range(20)]
    listed = outline._listed(roots, None)
    assert len(listed) <= outline.DEFAULT_ROWS and {"19", "0.49"} <= set(listed)
    assert len(outline._listed(roots, 2)) == 1020


def test_json_and_markdown_hold_one_section(cli):
    result = cli("extract", REGULATION, "--section", "7").result
    [section] = result["sections"]
    assert [page["number"] for page in result["pages"]] == [3] and section["title"] == "Entry into force"
    assert section["id"] == f"@{result['blocks'][0]['id']}" and section["blocks"] == [1]
    markdown = cli("export", "--markdown", REGULATION, "--section", "7", "-o", "-").stdout
    assert markdown.startswith(b"### Article 7 Entry into force\n\n") and markdown.count(b"#") == 3


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (("extract", "--section", "Recods"), "unknown_section", "Article 4 Records (page 2)"),
        (("export", "--doclang", "--section", "4"), "usage", "--pages"),
        (("outline", "--depth", "0"), "usage", "from 1"),
    ],
)
def test_a_wrong_request_is_explained(cli, arguments, code, words):
    error = cli(*arguments, REGULATION).error
    assert error["code"] == code and words in error["message"]

import json
from pathlib import Path

import pytest
from product_kit import saved, text_pdf

CONFIG = Path(".afpdf/config.json")


def test_a_value_is_saved_used_overridden_for_one_call_and_removed(cli):
    def width(*flags):
        return cli("render", "-", "-o", "page.png", "--force", *flags, stdin=text_pdf("Apples.")).result["width_px"]

    cli("config", "set", "images.dpi", "72")
    assert json.loads(CONFIG.read_text()) == {"images": {"dpi": 72}}
    assert [width("--set", "images.dpi=36"), width()] == [306, 612]
    assert cli("config", "unset", "images.dpi").result["removed"]
    assert (cli("config", "get", "images.dpi").result["value"], width()) == (144, 1224)


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("doclang.version", "0.10", "0.10"),
        ("doclang.source", "null", None),
        ("processing.tables", "False", False),
        ("processing.pages_with_tables", "2,5", [2, 5]),
        ("processing.pages_with_tables", "3", [3]),
        ("limits.max_input_bytes", "1e6", 1_000_000),
    ],
)
def test_values_are_read_as_people_type_them(cli, key, typed, value):
    assert cli("config", "set", key, typed).code == 0
    assert cli("config", "get", key).result["value"] == value


def test_a_wrong_value_leaves_the_file_as_it_was(cli):
    saved(CONFIG, content := b'{"workers": 1}')
    assert cli("config", "set", "images.dpi", "-5").code == 2
    assert CONFIG.read_bytes() == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(cli, encoding):
    saved(CONFIG, '{\r\n"images": {"dpi": "200"}}\r\n'.encode(encoding))
    assert cli("config", "get", "images.dpi").result["value"] == 200


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"images": {"dpi": 200,}}', "line 1"),
        (b"[]", "one JSON object"),
        (b'{"images": {"dpi": 72}, "images.dpi": 200}', "twice"),
        (b'{"image": {"dpi": 200}}', "Did you mean images.dpi?"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(cli, content, cause):
    saved(CONFIG, content)
    message = cli("config", "show").error["message"]
    assert "config.json" in message and cause in message


def test_unset_mends_a_wrong_entry(cli):
    saved(CONFIG, b'{"image": {"dpi": 200}, "workers": 1}')
    cli("config", "unset", "image.dpi")
    assert cli("config", "show").result["config"]["workers"] == 1

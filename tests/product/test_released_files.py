"""What users stored with version 0.1.0 still opens.

That version wrote the files in `released`, from a page drawn with `pdfs.py`. Never write them again.
"""

import json
from pathlib import Path

import msgspec
from product_kit import saved

import afpdf

RELEASED = Path(__file__).with_name("released")
REPORT = json.loads((RELEASED / "pears.json").read_bytes())


def holds(new, old):
    """Whether every value of `old` is in `new`, which may have further fields, by name or by position."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) >= len(old) and all(map(holds, new, old))
    return new == old


def test_the_evidence_of_a_saved_result_loads_whole():
    evidence = afpdf.load_evidence(RELEASED / "pears.json")
    assert REPORT["format_version"] == 1
    assert holds(json.loads(msgspec.json.encode(evidence)), REPORT["basic"])


def test_a_saved_result_is_organized_again_with_its_images(cli):
    result = cli("organize", RELEASED / "pears.json").result
    assert [block["kind"] for block in result["blocks"]] == [block["kind"] for block in REPORT["blocks"]]
    assert (result["text"], result["images"]) == (REPORT["text"], REPORT["images"])


def test_a_config_file_with_every_option_keeps_its_values(cli):
    content = (RELEASED / "config.json").read_bytes()
    saved(Path(".afpdf/config.json"), content)
    for name, section in json.loads(content).items():
        options = {f"{name}.{key}": section[key] for key in section} if isinstance(section, dict) else {name: section}
        assert {key: cli("config", "get", key).result["value"] for key in options} == options


def test_an_archive_is_valid(cli):
    assert cli("validate", RELEASED / "pears.dclx").result["valid"]

"""Write the JSON Schemas in this folder from afpdf's types: `python schemas/generate.py`."""

import json
from pathlib import Path

import msgspec

from afpdf.model.evidence import Evidence
from afpdf.model.options import Options
from afpdf.model.result import Report

TYPES = {"result": Report, "evidence": Evidence, "config": Options}


def schema(name):
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(TYPES[name])}


if __name__ == "__main__":
    for name in TYPES:
        text = json.dumps(schema(name), indent=1, ensure_ascii=False)
        Path(__file__).with_name(f"{name}.schema.json").write_text(f"{text}\n", encoding="utf-8")

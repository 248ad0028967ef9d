"""`afpdf engine`. PDFium comes in the pypdfium2 wheel, so there is only something to check, never to fetch."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from typing import Any

from afpdf import sdk
from afpdf.cli.events import Events
from afpdf.engine.ocr.installation import describe_tesseract
from afpdf.isolation.launch import CAN_FORK
from afpdf.model.errors import AfpdfError
from afpdf.model.options import Options
from afpdf.pipeline.messages import Input, Job
from afpdf.pipeline.run import JobRunner

PROOF_TEXT = "The engine reads this line."
PROOF_PDF = f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <<>> stream
BT /F 12 Tf 50 150 Td ({PROOF_TEXT}) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF""".encode()
REPAIR = f"Reinstall it with: {sys.executable} -m pip install --force-reinstall --only-binary :all: pypdfium2"


def _facts() -> dict[str, Any]:
    platform: dict[str, Any] = {
        "memory_limit_enforced": sys.platform == "linux",
        "worker_start": "fork" if CAN_FORK else "spawn",
    }
    platform["tesseract"] = describe_tesseract()
    run = JobRunner(Job("engine", Input(""), Options()))
    try:
        run.isolated()
    except AfpdfError as error:
        return {"loads": False, "problem": str(error), "hint": REPAIR} | platform
    return {"loads": True, **json.loads(run.output()), **platform}


def status(args: Namespace, events: Events) -> int:
    return events.result(_facts())


def install(args: Namespace, events: Events) -> int:
    try:
        text = sdk.extract_text(PROOF_PDF)
        sdk.render_page(PROOF_PDF, 1)
    except AfpdfError as error:
        return events.error("engine_unavailable", f"The engine does not work. {REPAIR}", problem=str(error))
    if text != PROOF_TEXT:
        return events.error("engine_unavailable", f"The engine misread a test page. {REPAIR}")
    return events.result(_facts() | {"extracted_text": text})

"""What afpdf says about itself: its version, its reference and its skill."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import afpdf
from afpdf.cli.events import COMPLETE, Events, write_bytes
from afpdf.cli.parser import Parser
from afpdf.settings import settings

SKILL_PATH = "afpdf/skills/agent-first-pdf/SKILL.md"


def version(args: Namespace, events: Events) -> int:
    return events.result({"code": "version", "name": "afpdf", "version": afpdf.__version__})


def docs(args: Namespace, events: Events) -> int:
    parts = ["# afpdf reference", *_commands(args.parser), "## Options", options_table()]
    write_bytes(sys.stdout, ("\n\n".join(parts) + "\n").encode())
    return COMPLETE


def skill(args: Namespace, events: Events) -> int:
    write_bytes(sys.stdout, Path(str(distribution("afpdf").locate_file(SKILL_PATH))).read_bytes())
    return COMPLETE


def _commands(parser: Parser) -> Iterator[str]:
    yield f"## {parser.prog}\n\n```\n{parser.format_help()}```"
    for command in parser.commands.values():
        yield from _commands(command)


def options_table() -> str:
    rows = ["| Option | Default | Meaning |", "|---|---|---|"]
    for path, setting in settings().items():
        choices = f" One of {', '.join(setting.choices)}." if isinstance(setting.default, str) else ""
        rows.append(f"| `{path}` | `{json.dumps(setting.default)}` | {setting.description}{choices} |")
    return "\n".join(rows)

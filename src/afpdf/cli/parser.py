"""The commands and their arguments. `--help` and `--docs` are both made from this."""

from __future__ import annotations

import argparse
import re
from typing import Any, NoReturn

from afpdf.model.errors import UsageError

PASSWORD_VARIABLE = "AFPDF_PASSWORD_SECRET"
FORMATS = {
    "doclang": "a DocLang archive, NAME.dclx",
    "markdown": "Markdown, NAME.md",
    "text": "plain text, NAME.txt",
    "json": "the result of `extract`, NAME.json",
}
EXIT_CODES = "Exit codes: 0 complete, 1 failed, 2 bad usage, 3 some pages or documents failed and the rest were saved."


class Parser(argparse.ArgumentParser):
    """Raises on bad usage, without repeating values, since one may be a password."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings)
        self.commands: dict[str, Parser] = {}

    def command(self, name: str, summary: str, handler: str | None, *examples: str) -> Parser:
        """Add a subcommand. `handler` is `module:function` in this package, or None for a group of commands."""
        if not self.commands:
            self._subparsers_action = self.add_subparsers(title="commands", metavar="COMMAND")
        epilog = "examples:\n" + "\n".join(f"  {example}" for example in examples) if examples else None
        parser = self.commands[name] = self._subparsers_action.add_parser(
            name, help=summary, description=summary, epilog=epilog
        )
        parser.set_defaults(handler=handler, parser=parser)
        if handler:
            _event_arguments(parser)
        return parser

    def error(self, message: str) -> NoReturn:
        message = re.sub(r"(invalid choice|ignored explicit argument):? '.*?'(?= \(choose from|$)", r"\1", message)
        if message.startswith("argument --output:"):
            message += "; to name an output file, use -o"
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def _event_arguments(parser: Parser) -> None:
    """These may stand before or after the command, so only the root has their defaults."""
    group = parser.add_argument_group("events", argument_default=argparse.SUPPRESS)
    group.add_argument("--output", choices=("json", "yaml", "plain"), help="format of the events; by default json")
    group.add_argument(
        "--output-to",
        choices=("split", "stdout", "stderr"),
        help="by default the result goes to stdout and other events to stderr",
    )
    group.add_argument("--log", choices=("progress",), help="also emit progress events")


def _set_argument(parser: Parser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change an option for this call; `afpdf --docs` lists them",
    )


def _pdf_arguments(parser: Parser, *, pages: bool = True) -> None:
    if pages:
        parser.add_argument("--pages", metavar="RANGES", help="only these pages, as in 1-3,7,12-")
        parser.add_argument(
            "--ocr", action="store_true", help="read scanned and unreadable pages with Tesseract: ocr.mode=missing"
        )
    _set_argument(parser)
    parser.add_argument(
        "--password-secret",
        "--password",
        dest="password",
        metavar="PASSWORD",
        help=f"otherwise taken from {PASSWORD_VARIABLE}, or asked for on a terminal",
    )


def _section_argument(parser: Parser) -> None:
    parser.add_argument(
        "--section", metavar="NAME", help='only this section and all beneath it, by label, title or id, as in "2.12(d)"'
    )


def _input_argument(parser: Parser, what: str) -> None:
    parser.add_argument("input", metavar="IN", help=f"{what}, or - for standard input")


def _force_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--force", action="store_true", help="replace existing files")


def _add_export(root: Parser) -> None:
    parser = root.command(
        "export",
        "Save PDFs as DocLang archives, Markdown, text or JSON.",
        "export:export",
        "afpdf export --doclang paper.pdf",
        "afpdf export --doclang papers/ -o archives/ --skip-existing",
        "afpdf export --markdown paper.pdf --set output.image_files=true",
        "afpdf export --text law.pdf --pages 1-3,7 -o -",
        'afpdf export --text contract.pdf --section "2.12(d)" -o -',
    )
    parser.add_argument("inputs", nargs="+", metavar="IN", help="PDFs, folders to search, or - for standard input")
    formats = parser.add_mutually_exclusive_group(required=True)
    for name, meaning in FORMATS.items():
        formats.add_argument(f"--{name}", dest="format", action="store_const", const=name, help=meaning)
    parser.add_argument(
        "-o", "--out", help="a file, a folder for several, or - for standard output; by default beside each input"
    )
    existing = parser.add_mutually_exclusive_group()
    _force_argument(existing)
    existing.add_argument("--skip-existing", action="store_true", help="leave out inputs whose output exists")
    _section_argument(parser)
    _pdf_arguments(parser)


def _add_readers(root: Parser) -> None:
    parser = root.command(
        "extract",
        "Print a PDF's facts, diagnostics, text, outline and blocks.",
        "read:extract",
        "afpdf extract paper.pdf --pages 2",
        "afpdf extract paper.pdf --set extract.image_mode=embedded",
    )
    _input_argument(parser, "a PDF")
    _section_argument(parser)
    _pdf_arguments(parser)

    parser = root.command(
        "outline",
        "Print a PDF's sections alone: id, label, title, pages and size.",
        "read:outline",
        "afpdf outline contract.pdf",
        'afpdf outline contract.pdf --section "Exhibit B" --depth 2',
    )
    _input_argument(parser, "a PDF")
    parser.add_argument("--depth", type=int, metavar="N", help="list N levels; by default, as many as stay short")
    _section_argument(parser)
    _pdf_arguments(parser)

    parser = root.command(
        "organize",
        "Organize a saved result again, without its PDF.",
        "read:organize",
        "afpdf extract paper.pdf --set output.basic=true > saved.json",
        "afpdf organize saved.json --set processing.tables=false",
    )
    _input_argument(parser, "a result saved with output.basic=true")
    _set_argument(parser)

    parser = root.command(
        "validate", "Check any DocLang archive and explain what is wrong.", "read:validate", "afpdf validate paper.dclx"
    )
    _input_argument(parser, "a .dclx file")
    _set_argument(parser)


def _add_drawers(root: Parser) -> None:
    parser = root.command(
        "inspect",
        "Draw each page with its blocks, kinds, reading order and table cells.",
        "images:inspect",
        "afpdf inspect paper.pdf -o look/ --pages 1-2",
    )
    _input_argument(parser, "a PDF")
    parser.add_argument("-o", "--out", required=True, metavar="DIR", help="the folder for page-N.png and roles.json")
    _force_argument(parser)
    _pdf_arguments(parser)

    parser = root.command(
        "render",
        "Save a page or a region as an image, for OCR or a vision model.",
        "images:render",
        "afpdf render scan.pdf --page 3 -o page.png --set images.dpi=300",
        "afpdf render paper.pdf --page 2 --box 72,90,300,260 -o figure.jpg",
    )
    _input_argument(parser, "a PDF")
    parser.add_argument("--page", default="1", metavar="N", help="the page; by default the first")
    parser.add_argument("--box", metavar="X0,Y0,X1,Y1", help="a region, in points from the top left")
    parser.add_argument("-o", "--out", required=True, help="a .png or .jpg file, or - for standard output")
    _force_argument(parser)
    _pdf_arguments(parser, pages=False)


def _add_housekeeping(root: Parser) -> None:
    engine = root.command("engine", "Check the PDF engine. Nothing is downloaded.", None, "afpdf engine status")
    engine.command(
        "status", "Report the PDFium build and whether it loads, and Tesseract's languages.", "engine:status"
    )
    engine.command("install", "Prove PDFium with a real extraction, or say how to repair it.", "engine:install")

    config = root.command(
        "config",
        "Read and change .afpdf/config.json in the current folder.",
        None,
        "afpdf config set images.dpi 200",
        "afpdf config get limits.timeout_s",
    )
    _set_argument(config.command("show", "Print every option as it is in force.", "config:show"))
    getter = config.command("get", "Print one option.", "config:get")
    setter = config.command("set", "Check a value and save it.", "config:set_")
    for parser in (getter, setter, config.command("unset", "Return an option to its default.", "config:unset")):
        parser.add_argument("key", metavar="KEY", help="a dot path, such as images.dpi")
    setter.add_argument("value", metavar="VALUE", help="a word, a number, true, false, null or a list such as 2,5")
    _set_argument(getter)

    root.command(
        "skill",
        "Print the skill that teaches a coding agent to use afpdf.",
        "reference:skill",
        "afpdf skill > SKILL.md",
    )


def build_parser() -> Parser:
    root = Parser(
        prog="afpdf",
        description="Turn article-like PDFs into DocLang archives, Markdown, text and JSON.",
        epilog="examples:\n  afpdf export --doclang paper.pdf\n  afpdf export --markdown paper.pdf -o -\n"
        f"  afpdf extract paper.pdf --pages 1-3\n\n{EXIT_CODES}",
    )
    _event_arguments(root)
    root.set_defaults(handler=None, parser=root, output="json", output_to="split", log=None)
    for flag, meaning in (("version", "print the version"), ("docs", "print the whole reference as Markdown")):
        root.add_argument(f"--{flag}", dest="handler", action="store_const", const=f"reference:{flag}", help=meaning)
    for add in (_add_export, _add_readers, _add_drawers, _add_housekeeping):
        add(root)
    return root


def parse(arguments: list[str]) -> argparse.Namespace:
    args, extras = build_parser().parse_known_args(arguments)
    if flags := [extra.partition("=")[0] for extra in extras if extra.startswith("-")]:
        from difflib import get_close_matches

        nearest = get_close_matches(flags[0], args.parser._option_string_actions, 1)
        args.parser.error(f"there is no flag {flags[0]}" + "".join(f" (did you mean {flag}?)" for flag in nearest))
    if vars(args).get("out") == "":
        args.parser.error("the name after -o is empty")
    if "inputs" in args:
        args.inputs += extras  # inputs may stand on both sides of a flag
    elif extras:
        args.parser.error("too many arguments")
    if not args.handler:
        args.parser.error(f"a command is needed: {', '.join(args.parser.commands)}")
    return args

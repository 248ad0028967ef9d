"""The configuration file, and the options of one call."""

from __future__ import annotations

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from afpdf import settings
from afpdf.cli.events import Events
from afpdf.files import staging
from afpdf.model.errors import UsageError
from afpdf.model.options import Options

CONFIG_PATH = Path(".afpdf", "config.json")


def options_for(args: Namespace) -> Options:
    """Defaults, then the file, then `--ocr`, then each `--set`."""
    changes = {"ocr.mode": "missing"} if vars(args).get("ocr") else {}
    for assignment in args.set:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UsageError("--set takes KEY=VALUE, as in --set images.dpi=200.")
        changes[key.strip()] = settings.parsed(key.strip(), text.strip())
    return settings.resolve(_checked(_read()), changes)


def show(args: Namespace, events: Events) -> int:
    return events.result({"path": str(CONFIG_PATH), "exists": CONFIG_PATH.is_file(), "config": options_for(args)})


def get(args: Namespace, events: Events) -> int:
    options = options_for(args)
    if args.key in options.__struct_fields__:
        return events.result({"key": args.key, "value": getattr(options, args.key)})
    settings.setting(args.key)
    return events.result({"key": args.key, "value": dict(settings.flatten(options))[args.key]})


def set_(args: Namespace, events: Events) -> int:
    value = settings.parsed(args.key, args.value)
    values = _checked(_read() | {args.key: value})
    settings.resolve(values)
    _save(values)
    return events.result({"path": str(CONFIG_PATH), "key": args.key, "value": value})


def unset(args: Namespace, events: Events) -> int:
    """Also removes a key or value that is wrong, so that a broken file can be mended."""
    values = _read()
    kept = {key: value for key, value in values.items() if args.key not in (key, key.partition(".")[0])}
    if kept != values:
        _save(kept)
    elif args.key not in Options.__struct_fields__:
        settings.setting(args.key)
    return events.result({"path": str(CONFIG_PATH), "key": args.key, "removed": kept != values})


def _read() -> dict[str, Any]:
    """The file's values by dot path, unchecked."""
    try:
        data = CONFIG_PATH.read_bytes()
        tree = json.loads(data, object_pairs_hook=_without_repeats) if data.strip() else {}
        if not isinstance(tree, dict):
            raise ValueError("it must hold one JSON object")
        return _without_repeats(list(settings.flatten(tree)))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"Cannot read {CONFIG_PATH}: {error}. Correct the file or delete it.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise ValueError(f"it sets {repeated!r} twice")
    return dict(pairs)


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    try:
        return {key: settings.checked(key, value) for key, value in values.items()}
    except UsageError as error:
        raise UsageError(f"In {CONFIG_PATH}: {error} `afpdf config unset KEY` removes an entry.") from None


def _save(values: dict[str, Any]) -> None:
    with staging(CONFIG_PATH, force=True) as staged:
        staged.write(CONFIG_PATH, f"{json.dumps(settings.nest(values), indent=2)}\n".encode())

"""Read and change options by dot path, with errors that name the nearest right key or value."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

import msgspec

from afpdf.model.errors import UsageError
from afpdf.model.options import Options

OptionsLike = Options | Mapping[str, Any] | None


class Setting(NamedTuple):
    """What one dot path takes."""

    annotation: Any
    default: Any

    @property
    def description(self) -> str:
        return str(self.annotation.__metadata__[-1].description)

    @property
    def choices(self) -> tuple[str, ...]:
        """Empty unless the values can be listed."""
        kind = self.annotation.__origin__
        return (
            ("true", "false") if kind in (bool, bool | None) else get_args(kind) if get_origin(kind) is Literal else ()
        )


def flatten(tree: Mapping[str, Any] | msgspec.Struct, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The dot path and value of each leaf."""
    for key, value in (msgspec.structs.asdict(tree) if isinstance(tree, msgspec.Struct) else tree).items():
        if isinstance(value, Mapping | msgspec.Struct):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def nest(values: Mapping[str, Any]) -> dict[str, Any]:
    """The tree that `flatten` would turn into `values`."""
    tree: dict[str, Any] = {}
    for path, value in values.items():
        section, _, name = path.rpartition(".")
        (tree.setdefault(section, {}) if section else tree)[name] = value
    return tree


@cache
def settings() -> dict[str, Setting]:
    """Every option by its dot path."""
    return dict(_settings_of(Options, ""))


def _settings_of(section: type[msgspec.Struct], prefix: str) -> Iterator[tuple[str, Setting]]:
    for field in msgspec.structs.fields(section):
        if isinstance(field.default, msgspec.Struct):
            yield from _settings_of(type(field.default), f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, Setting(field.type, field.default)


def _nearest(word: str, candidates: Iterable[str]) -> str:
    from difflib import SequenceMatcher

    def likeness(candidate: str) -> float:
        spellings = (candidate, candidate.rpartition(".")[2])
        return max(SequenceMatcher(None, word.lower(), spelling).ratio() for spelling in spellings)

    return max(candidates, key=likeness)


def setting(path: str) -> Setting:
    if path in settings():
        return settings()[path]
    if "password" in path.lower():
        raise UsageError("A password is not an option and is never stored. Use --password-secret or `password=`.")
    raise UsageError(f"There is no option {path!r}. Did you mean {_nearest(path, settings())}?")


def checked(path: str, value: Any) -> Any:
    """`value` in the type that the option takes. Numbers and booleans may be spelled as strings."""
    annotation = setting(path).annotation
    if path == "ocr.languages" and isinstance(value, str):
        value = value.replace("+", " ").replace(",", " ").split()
    try:
        return msgspec.convert(value, annotation, strict=False)
    except msgspec.ValidationError as error:
        choices = setting(path).choices
        if not choices:
            raise UsageError(f"{path} cannot be {value!r}. {error}.") from None
        word = {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(str(value).lower(), str(value))
        hint = f"Did you mean {_nearest(word, choices)}? It takes {', '.join(choices)}."
        raise UsageError(f"{path} cannot be {value!r}. {hint}") from None


def parsed(path: str, text: str) -> Any:
    """A value as typed on a command line: a bare word or number, a JSON list, or a list such as `2,5`."""
    if isinstance(setting(path).default, str):
        return checked(path, text)
    if path == "processing.pages_with_tables" and text != "null" and not text.startswith("["):
        text = f"[{text}]"
    try:
        value = json.loads(text)
    except ValueError:
        value = text
    return checked(path, value)


def resolve(options: OptionsLike, changes: Mapping[str, Any] | None = None) -> Options:
    """Validated options from an `Options`, or a mapping that is nested or keyed by dot paths, and then `changes`."""
    if options is not None and not isinstance(options, Options | Mapping):
        raise UsageError(f"options must be an afpdf.Options or a mapping, not {type(options).__name__}.")
    values = dict([*flatten(options or {}), *flatten(changes or {})])
    resolved = msgspec.convert(nest({path: checked(path, value) for path, value in values.items()}), Options)
    if resolved.limits.max_memory_bytes is not None and sys.platform != "linux":
        raise UsageError("limits.max_memory_bytes is enforced on Linux only. Unset it on this platform.")
    return resolved

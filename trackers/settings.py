"""Typed, frozen settings that check themselves."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from trackers.weights import NetworkName


@dataclass(frozen=True)
class Between:
    low: float
    high: float
    multiple_of: int | None = None


Fraction = Annotated[float, Between(0, 1)]
Positive = Annotated[float, Between(1e-9, 1e6)]
NonNegative = Annotated[float, Between(0, 1e6)]
Count = Annotated[int, Between(1, 10_000)]


@dataclass(frozen=True, kw_only=True)
class Settings:
    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, _checked(field.name, field.type, getattr(self, field.name)))

    def changed(self, **changes: Any) -> Self:
        names = [field.name for field in fields(self)]
        for name in changes.keys() - names:
            similar = get_close_matches(name, names, n=1)
            hint = f"did you mean {similar[0]!r}?" if similar else f"the settings are {', '.join(names)}"
            raise ValueError(f"unknown setting {name!r}: {hint}")
        return replace(self, **changes)


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    backbone: NetworkName
    weights: str | None = None  # a .safetensors or .pth file, in place of the download
    low_precision: bool = True  # float16 on CUDA, and int8 on an x86 CPU


def parse_settings(assignments: Iterable[str]) -> dict[str, Any]:
    """Read `NAME=VALUE` texts. A value is a number, true, false or none if it spells one, and otherwise text."""
    settings = {}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not (name and equals):
            raise ValueError(f"a setting is written NAME=VALUE, not {assignment!r}")
        settings[name] = _parse_value(text)
    return settings


def _parse_value(text: str) -> object:
    for parse in (int, float):
        try:
            return parse(text)
        except ValueError:
            continue
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def _checked(name: str, annotation: Any, value: Any) -> object:
    """The value as its field's own type, or a ValueError that says what the field takes."""
    if get_origin(annotation) is Annotated:
        kind, limits = get_args(annotation)
        numeric = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        if numeric and limits.low <= value <= limits.high and not (limits.multiple_of and value % limits.multiple_of):
            return kind(value)
        expected = f"a {'whole ' if kind is int else ''}number from {limits.low:g} to {limits.high:g}"
        expected += f" that is a multiple of {limits.multiple_of}" if limits.multiple_of else ""
    elif get_origin(annotation) is Literal:
        if value in get_args(annotation):
            return value
        expected = f"one of {', '.join(get_args(annotation))}"
    elif annotation is bool:
        if isinstance(value, bool):
            return value
        expected = "true or false"
    else:
        if value is None or isinstance(value, str | os.PathLike):
            return value and os.fspath(value)
        expected = "the path of a file"
    raise ValueError(f"the setting {name!r} must be {expected}, not {value!r}")

"""What a check is, and how its outcome is judged."""

from __future__ import annotations

import math
import os
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

OK, NOTED, SKIPPED, FAILED, CRASHED, NOT_RUN = "ok", "noted", "skipped", "FAILED", "CRASHED", "NOT RUN"


class Either:
    """The plug-in works with each of these. With none given, it works with anything."""

    def __init__(self, *values: object) -> None:
        self.values = values

    def __repr__(self) -> str:
        return " or ".join(map(repr, self.values)) or "anything"


EITHER_WAY, ANYTHING = Either(True, False), Either()


class Skip(Exception):
    """The check needs something that this machine lacks."""


@dataclass(frozen=True)
class Outcome:
    status: str
    found: str


@dataclass(frozen=True)
class Check:
    name: str
    claim: str
    expected: object
    probe: Callable[..., object]

    def run(self, *arguments: object) -> Outcome:
        try:
            found = self.probe(*arguments)
        except Skip as reason:
            return Outcome(SKIPPED, str(reason))
        except Exception as error:
            return failure(error)
        if isinstance(self.expected, Either):
            is_handled = not self.expected.values or any(agree(found, it) for it in self.expected.values)
            return Outcome(NOTED if is_handled else FAILED, repr(found))
        return Outcome(OK if agree(found, self.expected) else FAILED, repr(found))


class Section:
    def __init__(self, title: str) -> None:
        self.title = title
        self.checks: list[Check] = []

    def check(self, expected: object) -> Callable[[Callable[..., object]], None]:
        """Adds a function that returns what it found. Its docstring is the claim."""

        def add(probe: Callable[..., object]) -> None:
            self.checks.append(Check(probe.__name__, probe.__doc__ or "", expected, probe))

        return add


def failure(error: Exception) -> Outcome:
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " > ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames)
    return Outcome(FAILED, f"{type(error).__name__}: {str(error).strip()} ({places})")


def agree(found: Any, expected: Any) -> bool:
    """Equal, but for single precision and for the kind of sequence."""
    if isinstance(found, (list, tuple)) and isinstance(expected, (list, tuple)):
        return len(found) == len(expected) and all(map(agree, found, expected))
    if isinstance(found, dict) and isinstance(expected, dict):
        return found.keys() == expected.keys() and all(agree(found[key], expected[key]) for key in found)
    if isinstance(found, (int, float)) and isinstance(expected, (int, float)):
        return math.isclose(found, expected, rel_tol=1e-5, abs_tol=1e-5)
    return bool(found == expected)

"""The report: plain text that names no person and no place on their machine."""

from __future__ import annotations

import collections
import functools
import os
import platform
import re
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from sacbe import _native

from .checks import NOT_RUN, Outcome, Section
from .worker import START

Outcomes = Mapping[str, Outcome]
_ABSENT = Outcome(NOT_RUN, "")
_LONGEST_FINDING = 2000


def tally(sections: Sequence[Section], outcomes: Outcomes) -> collections.Counter[str]:
    return collections.Counter(outcomes.get(check.name, _ABSENT).status for it in sections for check in it.checks)


def counts(sections: Sequence[Section], outcomes: Outcomes) -> str:
    return ", ".join(f"{count} {status}" for status, count in sorted(tally(sections, outcomes).items()))


def report(sections: Sequence[Section], outcomes: Outcomes, is_running: bool) -> str:
    start = outcomes.get(START, _ABSENT)
    lines = [
        "Sacbe self-test",
        "",
        f"Result: {counts(sections, outcomes)}{' (unfinished)' if is_running else ''}",
        f"Sacbe:  {_native.VERSION}",
        f"mayapy: {start.status} {anonymous(start.found)}",
        f"Python: {platform.python_version()}",
        f"System: {platform.platform()}",
        "",
        '"noted" marks what may differ between versions of Maya: Sacbe is written to work either way.',
    ]
    for section in sections:
        lines += ["", section.title, "-" * len(section.title)]
        for check in section.checks:
            outcome = outcomes.get(check.name, _ABSENT)
            lines += [f"[{outcome.status}] {check.name}: {check.claim}", f"    expected: {check.expected!r}"]
            lines.append(f"    found:    {anonymous(outcome.found)}".rstrip())
    return "\n".join(lines) + "\n"


def anonymous(found: str) -> str:
    """Maya's messages quote paths, and paths hold names."""
    for private, placeholder in _private_patterns():
        found = private.sub(placeholder, found)
    return " ".join(found.split())[:_LONGEST_FINDING]


@functools.cache
def _private_patterns() -> list[tuple[re.Pattern[str], str]]:
    folders = {os.path.expanduser("~"), tempfile.gettempdir(), str(Path(__file__).parents[3]), sys.prefix}
    folders.update(filter(None, map(os.environ.get, ("MAYA_APP_DIR", "MAYA_LOCATION", "SACBE_VIEWER"))))
    folders.update([os.path.realpath(it) for it in folders])
    parts = [re.split(r"[\\/]+", it.rstrip("\\/")) for it in sorted(folders, key=len, reverse=True)]
    names = filter(None, [platform.node(), *map(os.environ.get, ("USER", "USERNAME", "LOGNAME"))])
    return [
        *((re.compile(r"[\\/]+".join(map(re.escape, it)), re.IGNORECASE), "<folder>") for it in parts if it[1:]),
        (re.compile(r"(?:[A-Za-z]:)?[\\/]+(?:home|Users)[\\/]+[^\\/\n]+"), "<folder>"),
        *((re.compile(rf"(?<!\w){re.escape(it)}(?!\w)", re.IGNORECASE), "<name>") for it in names),
    ]

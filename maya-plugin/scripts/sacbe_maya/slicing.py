"""Runs work that was written in slices."""

from __future__ import annotations

from .scene.records import Sliced, T


def finish(work: Sliced[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result

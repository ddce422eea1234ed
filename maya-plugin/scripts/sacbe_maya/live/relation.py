"""Which nodes to read again when another changes."""

from __future__ import annotations

from collections.abc import Iterable


class Relation:
    def __init__(self) -> None:
        self._causes: dict[int, set[int]] = {}
        self._effects: dict[int, set[int]] = {}

    def set_causes(self, key: int, causes: set[int]) -> None:
        before = self._causes.pop(key, set())
        for cause in before - causes:
            self._effects[cause].discard(key)
            if not self._effects[cause]:
                del self._effects[cause]
        for cause in causes - before:
            self._effects.setdefault(cause, set()).add(key)
        if causes:
            self._causes[key] = causes

    def effects(self, causes: Iterable[int]) -> dict[int, None]:
        return {effect: None for cause in causes for effect in self._effects.get(cause, ())}

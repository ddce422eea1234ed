"""Maya's callbacks, held so that none outlives the plug-in and no exception escapes into Maya."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from typing import Any

from maya.api import OpenMaya as om

from . import report


class Callbacks:
    def __init__(self) -> None:
        self._ids: list[Any] = []

    def add(self, register: Callable[[Callable[..., None]], Any], handler: Callable[..., object]) -> None:
        self._ids.append(register(report.guarded(handler)))

    def on_scene(self, message: int, handler: Callable[[], object]) -> None:
        self.add(lambda callback: om.MSceneMessage.addCallback(message, callback), lambda *_: handler())

    def remove_all(self) -> None:
        remove(self._ids)
        self._ids = []


def remove(ids: Iterable[Any]) -> None:
    for callback in ids:
        # Maya has already dropped those of a node that is gone.
        with contextlib.suppress(RuntimeError):
            om.MMessage.removeCallback(callback)

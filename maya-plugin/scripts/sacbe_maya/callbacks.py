"""Maya's callbacks, held so that none outlives the plug-in and no exception escapes into Maya."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from maya.api import OpenMaya as om

from . import report

#: File operations, as they are named after `kBefore` and `kAfter` in `MSceneMessage`.
REPLACES_THE_SCENE = ("New", "Open")
CHANGES_MANY_NODES = (
    "Import",
    "CreateReference",
    "LoadReference",
    "UnloadReference",
    "RemoveReference",
    "ImportReference",
)


class Callbacks:
    def __init__(self) -> None:
        self._ids: list[Any] = []

    def add(self, register: Callable[[Callable[..., None]], Any], handler: Callable[..., object]) -> None:
        self._ids.append(register(report.guarded(handler)))

    @contextlib.contextmanager
    def all_or_none(self) -> Iterator[None]:
        """For a constructor. If it fails, nobody holds the object whose `close` would remove what it registered."""
        try:
            yield
        except BaseException:
            self.remove_all()
            raise

    def on_scene(self, message: int, handler: Callable[[], object]) -> None:
        self.add(lambda callback: om.MSceneMessage.addCallback(message, callback), lambda *_: handler())

    def remove_all(self) -> None:
        remove(self._ids)
        self._ids = []


def remove(ids: Iterable[Any]) -> None:
    """A large scene has 200,000, so they go a thousand to a call."""
    remaining = iter(ids)
    while some := list(itertools.islice(remaining, 1000)):
        try:
            om.MMessage.removeCallbacks(some)
        except RuntimeError:
            # Maya may have dropped those of a node that is gone, and stops at the first of them.
            for callback in some:
                with contextlib.suppress(RuntimeError):
                    om.MMessage.removeCallback(callback)

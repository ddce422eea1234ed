"""Booleans, text and files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from maya import cmds
from sacbe import Error

from ...project import project_root
from .. import widgets
from ..values import agree
from .base import MIXED, Editor, Slot


class BoolEditor(Editor):
    def __init__(self, slot: Slot) -> None:
        self._tick = widgets.Tick(slot.set, slot.path)
        self.head = widgets.row(self._tick)

    def display(self, values: Sequence[Any]) -> None:
        self._tick.display(list(values))


class TextEditor(Editor):
    _MORE = "Edit as several lines"

    def __init__(self, slot: Slot) -> None:
        self._slot, self._entry = slot, widgets.Entry(self._commit, slot.path)
        more = widgets.button("…", self._MORE, self._more, f"{slot.path}:more")
        self.head = widgets.row(self._entry, more, grow=self._entry)

    def display(self, values: Sequence[Any]) -> None:
        self._entry.display(*((values[0], "") if agree(values) else ("", MIXED)))

    def _commit(self, text: str) -> None:
        self._slot.set(text)

    def _more(self) -> None:
        self._slot.gestures.ask_text(self._slot.path, self._commit, lines=self._entry.text())


class AssetEditor(TextEditor):
    _MORE = "Choose a file in the Maya project"

    def _commit(self, text: str) -> None:
        self._slot.edit(lambda _: _in_project(text))

    def _more(self) -> None:
        folder = (project_root() / self._entry.text()).parent if self._entry.text() else project_root()
        chosen = cmds.fileDialog2(caption=self._slot.path, fileMode=1, startingDirectory=str(folder))
        if chosen:
            self._commit(chosen[0])


def _in_project(text: str) -> str:
    if not os.path.isabs(text):
        return text
    root = project_root()
    for spell in (os.path.abspath, os.path.realpath):  # Either may be reached through a link.
        if Path(spell(text)).is_relative_to(spell(root)):
            return Path(spell(text)).relative_to(spell(root)).as_posix()
    raise Error(f"{text} is outside the project {root}, so no one else would have it. Copy it there first")

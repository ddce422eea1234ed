"""Links to other objects, which are full Maya paths here."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

from maya import cmds
from sacbe import Error

from .. import widgets
from ..qt import Qt, QtCore, QtWidgets
from ..values import agree
from .base import MIXED, Editor, Slot

_MOST_SUGGESTIONS = 50


def _objects() -> list[str]:
    return cmds.ls(type="transform", long=True) or []


def _leaf(path: str) -> str:
    return path.rpartition("|")[2]


def _resolve(text: str) -> str | None:
    if not text:
        return None
    found = [path for path in _objects() if path == text or path.endswith(f"|{text}")]
    if not found:
        raise Error(f"no object is named {text!r}")
    if len(found) > 1:
        raise Error(f"{len(found)} objects are named {text!r}: choose one from the list")
    return found[0]


class LinkEditor(Editor):
    def __init__(self, slot: Slot) -> None:
        self._slot = slot
        self._targets: list[str] = []
        self._candidates: list[str] | None = None
        self._entry = widgets.Entry(self._commit, slot.path)
        self._matches = QtCore.QStringListModel(self._entry)
        self._completer = QtWidgets.QCompleter(self._matches, self._entry)
        self._completer.setCompletionMode(QtWidgets.QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._completer.setWidget(self._entry)
        self._completer.activated[str].connect(self._take_suggestion)  # type: ignore[index]
        widgets.on(self._entry.textEdited, self._suggest)
        about = "Link to the object that you select next; while the panel is pinned, to the one that is selected"
        pick = widgets.button("◎", about, lambda: slot.gestures.pick(slot.path, slot.set), f"{slot.path}:pick")
        self._go = widgets.button("→", "Select the target", self._select, f"{slot.path}:select")
        self._clear = widgets.button(widgets.CROSS, "Clear the link", lambda: slot.set(None), f"{slot.path}:clear")
        self.head = widgets.row(self._entry, pick, self._go, self._clear, grow=self._entry)

    def display(self, values: Sequence[Any]) -> None:
        self._targets = [it for it in values if it]
        path = values[0] or "" if agree(values) else ""
        self._entry.display(_leaf(path), "none" if agree(values) else MIXED)
        widgets.set_tip(self._entry, path)
        self._go.setEnabled(bool(self._targets))
        self._clear.setEnabled(bool(self._targets))
        if not self._entry.isModified():
            self._candidates = None

    def _commit(self, text: str) -> None:
        self._completer.popup().hide()
        self._slot.gestures.attempt(lambda: self._slot.set(_resolve(text.strip())))

    def _suggest(self) -> None:
        if self._candidates is None:  # Listed once for each search, not for each key.
            self._candidates = _objects()
        wanted = self._entry.text().strip().casefold()
        found = (path for path in self._candidates if wanted and wanted in _leaf(path).casefold())
        self._matches.setStringList(list(itertools.islice(found, _MOST_SUGGESTIONS)))
        self._completer.complete()

    def _take_suggestion(self, path: str) -> None:
        self._entry.setText(_leaf(path))
        self._slot.set(path)

    def _select(self) -> None:
        self._slot.gestures.select(self._targets)

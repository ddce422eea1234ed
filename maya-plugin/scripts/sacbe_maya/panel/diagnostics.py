"""What the level cannot carry. A click selects the node."""

from __future__ import annotations

import collections
from collections.abc import Sequence

from .. import commands, plugin, report
from . import widgets
from .gestures import Gestures
from .qt import Qt, QtCore, QtGui, QtWidgets

_MOST_SHOWN = 200
_SEVERITIES = {"error": widgets.BAD, "warning": widgets.CAUTION}


class Diagnostics(widgets.Section):
    def __init__(self, gestures: Gestures) -> None:
        self._check = widgets.button("Check", "Read the whole scene now", lambda: gestures.attempt(self._run_check))
        super().__init__("Diagnostics", self._check)
        self._gestures = gestures
        self._shown: list[report.Diagnostic] = []
        self._live_version: object = None
        self._list = QtWidgets.QListWidget()
        self._list.setObjectName("diagnostics")
        self._list.setWordWrap(True)
        self._list.setSpacing(2)
        self._list.setIconSize(QtCore.QSize(widgets.em(self, 0.55), widgets.em(self, 0.55)))
        self._list.setResizeMode(QtWidgets.QListView.ResizeMode.Adjust)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setVerticalScrollMode(QtWidgets.QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._list.setFixedHeight(widgets.em(self, 5.5))
        widgets.on(self._list.itemClicked, self._select)
        widgets.column(self.body, self._list)
        self.forget()

    def forget(self) -> None:
        self._live_version = None
        self.display([], "")
        self.remark.setText("not checked")

    def refresh(self) -> None:
        session = plugin.loaded().session
        self._check.setVisible(session is None)
        if session is None:
            if self._live_version is not None:
                self.forget()
        elif self._live_version != (id(session), session.diagnostics_version):
            self._live_version = id(session), session.diagnostics_version
            self.display(session.diagnostics(), "")

    def display(self, found: Sequence[report.Diagnostic], when: str) -> None:
        counts = collections.Counter(it["severity"] for it in found)
        parts = [
            f"{count:,} {name}{'s' if count > 1 and name in _SEVERITIES else ''}" for name, count in counts.items()
        ]
        rest = f"; the first {_MOST_SHOWN} are listed" if len(found) > _MOST_SHOWN else ""
        self.remark.setText(f"{', '.join(sorted(parts)) or 'none'}{when}{rest}")
        shown = sorted(found, key=lambda it: (it["severity"] != "error", it["severity"] != "warning"))[:_MOST_SHOWN]
        self._list.setVisible(bool(shown))
        if shown == self._shown:
            return
        self._shown, scrolled = shown, self._list.verticalScrollBar().value()
        self._list.clear()
        for it in shown:
            place = " ".join(filter(None, ((it["node"] or "").rpartition("|")[2], it["field"])))
            item = QtWidgets.QListWidgetItem(f"{place}: {it['message']}" if place else it["message"])
            item.setData(Qt.ItemDataRole.DecorationRole, QtGui.QColor(_SEVERITIES.get(it["severity"], widgets.QUIET)))
            item.setToolTip(widgets.tip(report.describe(it)))
            self._list.addItem(item)
        self._list.verticalScrollBar().setValue(scrolled)

    def _run_check(self) -> None:
        self.display(commands.diagnostics(), " at the last check")

    def _select(self) -> None:
        chosen = self._shown[self._list.currentRow()]
        if chosen["node"]:
            self._gestures.select([chosen["node"]])
        if not self._gestures.message_bar.isVisible():
            self._gestures.say(chosen["remedy"])

"""Small widgets. All text goes through here, so that Qt never takes a name, a path or a comment for markup."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import Any, Optional, TypeVar

from maya import cmds

from .. import report
from .qt import Qt, QtCore, QtGui, QtWidgets

GOOD, CAUTION, BAD, QUIET = "#7fc97f", "#f0b54d", "#f47c72", "#9a9a9a"
CROSS, MINUS = "\N{MULTIPLICATION SIGN}", "\N{MINUS SIGN}"
MenuItem = tuple[str, Optional[Callable[[], object]]]
_Layout = TypeVar("_Layout", bound=QtWidgets.QLayout)


def on(signal: Any, action: Callable[[], object]) -> None:
    """Calls `action` without the signal's arguments, which differ between the bindings."""
    guarded = report.guarded(action)
    signal.connect(lambda *_: guarded())


def set_tip(widget: QtWidgets.QWidget, text: str) -> None:
    widget.setToolTip(tip(text))


def tip(text: str) -> str:
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def tint(widget: QtWidgets.QWidget, color: str | None) -> None:
    sheet = f"QLabel, QLineEdit {{ color: {color}; }}" if color else ""
    if widget.styleSheet() != sheet:
        widget.setStyleSheet(sheet)


def em(widget: QtWidgets.QWidget, lines: float) -> int:
    """Sizes follow the font, and so Maya's interface scaling."""
    return round(widget.fontMetrics().height() * lines)


def label(text: str = "", color: str | None = None, *, wrap: bool = False) -> QtWidgets.QLabel:
    made = QtWidgets.QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # Or one long path would widen the whole panel.
    tint(made, color)
    return made


def button(text: str, about: str, action: Callable[[], object], name: str = "") -> QtWidgets.QToolButton:
    made = QtWidgets.QToolButton()
    made.setText(text.replace("&", "&&"))
    made.setObjectName(name or text)
    made.setAutoRaise(len(text) == 1)
    made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # So that a click first commits what was being typed.
    if len(text) == 1:
        made.setFixedSize(em(made, 1.4), em(made, 1.4))
    set_tip(made, about)
    on(made.clicked, action)
    return made


def popup(owner: QtWidgets.QWidget, items: list[MenuItem], at: QtCore.QPoint) -> None:
    """An item without an action is greyed out, and one without text divides."""
    menu = QtWidgets.QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for text, action in items:
        item = menu.addAction(text.replace("&", "&&")) if text else menu.addSeparator()
        item.setEnabled(action is not None)
        if action is not None:
            on(item.triggered, action)
    menu.popup(owner.mapToGlobal(at))


def tight(layout: _Layout, spacing: int = 3, margin: int = 0) -> _Layout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    return layout


def row(*parts: QtWidgets.QWidget, grow: QtWidgets.QWidget | None = None) -> QtWidgets.QWidget:
    """`grow` takes the spare width; without it the parts keep to the left."""
    made = QtWidgets.QWidget()
    layout = tight(QtWidgets.QHBoxLayout(made))
    for part in parts:
        layout.addWidget(part, int(part is grow))
    if grow is None:
        layout.addStretch(1)
    return made


def column(owner: QtWidgets.QWidget, *parts: QtWidgets.QWidget, margin: int = 0) -> QtWidgets.QVBoxLayout:
    layout = tight(QtWidgets.QVBoxLayout(owner), margin=margin)
    for part in parts:
        layout.addWidget(part)
    return layout


def discard(widget: QtWidgets.QWidget) -> None:
    """Later, since one of its own signals may still be running."""
    if widget.isAncestorOf(QtWidgets.QApplication.focusWidget() or widget):
        (QtWidgets.QApplication.focusWidget() or widget).clearFocus()  # Else Qt hands focus on, and scrolls there.
    widget.hide()
    widget.deleteLater()


class Entry(QtWidgets.QLineEdit):
    """Commits on Enter or on leaving, and only what was typed: showing a value never writes it."""

    def __init__(self, commit: Callable[[str], object], name: str = "") -> None:
        super().__init__()
        self._commit, self._shown = commit, ""
        self.setObjectName(name)
        self.setMaxLength(2**30)
        self.setMinimumWidth(em(self, 2.4))
        self.setSizePolicy(QtWidgets.QSizePolicy.Policy.Ignored, QtWidgets.QSizePolicy.Policy.Fixed)
        on(self.editingFinished, self.finish)

    def display(self, text: str, placeholder: str = "") -> None:
        self._shown = text
        self.setPlaceholderText(placeholder)
        if not self.isModified() and self.text() != text:
            self.revert()

    def finish(self) -> None:
        if self.isModified():
            typed = self.text()
            self.revert()
            if typed != self._shown:
                self._commit(typed)

    def revert(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)
        if self.hasFocus():
            self.selectAll()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        keys = QtGui.QKeySequence.StandardKey
        if event.key() == Qt.Key.Key_Escape:
            self.revert()
        elif event.matches(keys.Undo) and not self.isModified():
            if not cmds.undoInfo(query=True, undoQueueEmpty=True):
                cmds.undo()
        elif event.matches(keys.Redo) and not self.isModified():
            if not cmds.undoInfo(query=True, redoQueueEmpty=True):
                cmds.redo()
        else:
            super().keyPressEvent(event)
        event.accept()  # Maya takes the focus when a key, even Shift, reaches its window.


class Choice(QtWidgets.QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QtWidgets.QSizePolicy.Policy.Ignored, QtWidgets.QSizePolicy.Policy.Fixed)

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        event.ignore()  # Scrolling the panel must not edit what passes under the pointer.


class Tick(QtWidgets.QCheckBox):
    """It can show a mixture, which a click turns on."""

    def __init__(self, commit: Callable[[bool], object], name: str, text: str = "") -> None:
        super().__init__(text)
        self.setObjectName(name)
        on(self.clicked, lambda: commit(self.isChecked()))

    def display(self, states: list[bool]) -> None:
        state = Qt.CheckState
        self.setCheckState(state.Checked if all(states) else state.PartiallyChecked if any(states) else state.Unchecked)

    def nextCheckState(self) -> None:
        self.display([self.checkState() != Qt.CheckState.Checked])


class Section(QtWidgets.QFrame):
    """A title bar that folds what is under it."""

    def __init__(self, heading: str, *tools: QtWidgets.QWidget) -> None:
        super().__init__()
        self.setObjectName(heading)
        self.body = QtWidgets.QWidget()
        self.fold = button("▾", "Fold or unfold", lambda: self.set_open(self.body.isHidden()), f"{heading}:fold")
        self.heading, self.remark = label(heading), label(color=QUIET, wrap=True)
        self.remark.setIndent(em(self, 0.4))
        self.heading.setStyleSheet("QLabel { font-weight: bold; }")
        bar = row(self.fold, self.heading, self.remark, *tools, grow=self.remark)
        bar.setObjectName("bar")
        bar.setStyleSheet("#bar { background: palette(button); border-radius: 2px; }")
        column(self, bar, self.body).setSpacing(0)

    def set_open(self, is_open: bool) -> None:
        self.body.setVisible(is_open)
        self.fold.setText("▾" if is_open else "▸")


class Search(QtWidgets.QLineEdit):
    """Text that is not part of the scene."""

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setPlaceholderText(placeholder)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        super().keyPressEvent(event)
        event.accept()  # As in `Entry`.

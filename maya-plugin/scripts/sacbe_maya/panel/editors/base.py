"""What every editor shares.

An editor shows the values of all the selected objects, and never writes a value: it hands on a *change*, which is
applied to each object's own value. So editing one part of a vector, list or struct leaves the other parts alone.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from .. import widgets
from ..gestures import Gestures
from ..qt import Qt, QtWidgets
from ..values import Field, Type, agree, as_text

Change = Callable[[Any], Any]
MIXED = "mixed"


@dataclasses.dataclass(frozen=True)
class Slot:
    """A place in a component's value."""

    #: Such as `Door.stops.2.angle`.
    path: str
    type: Type
    #: The nearest field, whose range and unit apply.
    field: Field
    apply: Callable[[Change], None]
    gestures: Gestures
    make_editor: Callable[[Slot], Editor]
    #: How many lines this one is indented under.
    depth: int = 0

    def edit(self, change: Change) -> None:
        self.gestures.attempt(lambda: self.apply(change))

    def set(self, value: Any) -> None:
        self.edit(lambda _: value)

    def editor(self) -> Editor:
        return self.make_editor(self)

    def deeper(self) -> Slot:
        return dataclasses.replace(self, depth=self.depth + 1)

    def through(self, name: object, type_: Type, widen: Callable[[Change, Any], Any]) -> Slot:
        """A slot inside this one. `widen` applies a change of the inner value to the outer."""

        def apply(change: Change) -> None:
            self.apply(lambda whole: widen(change, whole))

        return dataclasses.replace(self, path=f"{self.path}.{name}", type=type_, apply=apply)

    def part(self, key: int | str, type_: Type) -> Slot:
        def widen(change: Change, whole: Any) -> Any:
            copy = whole.copy()
            copy[key] = change(whole[key])
            return copy

        return self.through(key, type_, widen)

    def member(self, field: Field) -> Slot:
        name = field["name"]
        inner = self.through(
            name, field["type"], lambda change, whole: {**whole, name: change(whole.get(name, field["default"]))}
        )
        return dataclasses.replace(inner, field=field)


class Editor:
    """`head` goes beside the field's name, and `body`, if there is one, on the lines under it."""

    head: QtWidgets.QWidget
    body: QtWidgets.QWidget | None = None

    def display(self, values: Sequence[Any]) -> None:
        """`values` all fit the type, and the first is the lead object's."""
        raise NotImplementedError


class Line(QtWidgets.QWidget):
    """A name, an editor and its buttons."""

    def __init__(self, name: QtWidgets.QWidget, editor: Editor, *tools: QtWidgets.QWidget, depth: int = 0) -> None:
        super().__init__()
        self.editor = editor
        grid = widgets.tight(QtWidgets.QGridLayout(self))
        # Names narrow as lines indent, which keeps the editors in one column.
        name.setFixedWidth(max(widgets.em(self, 7.5) - depth * _indent(self), widgets.em(self, 3.5)))
        grid.addWidget(name, 0, 0)
        grid.addWidget(editor.head, 0, 1)
        grid.setColumnStretch(1, 1)
        for place, tool in enumerate(tools):
            grid.addWidget(tool, 0, 2 + place)
        if editor.body is not None:
            grid.addWidget(editor.body, 1, 0, 1, 2)


def _indent(widget: QtWidgets.QWidget) -> int:
    return widgets.em(widget, 1.1)


def name_label(text: str, about: str = "") -> QtWidgets.QLabel:
    made = widgets.label(text, wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignVCenter)
    widgets.set_tip(made, about)
    return made


def indented() -> tuple[QtWidgets.QWidget, QtWidgets.QVBoxLayout]:
    body = QtWidgets.QWidget()
    layout = widgets.column(body)
    layout.setContentsMargins(_indent(body), 0, 0, 0)
    return body, layout


class Unknown(Editor):
    """Text that can be read and copied, but not changed."""

    def __init__(self, name: str) -> None:
        self.head = self._text = widgets.Entry(lambda _: None, name)
        self._text.setReadOnly(True)
        self._text.setFrame(False)
        widgets.tint(self._text, widgets.QUIET)

    def display(self, values: Sequence[Any]) -> None:
        self._text.display(as_text(values[0]) if agree(values) else "", MIXED)
